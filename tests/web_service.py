"""`genepin serve` as a process on loopback, and a browser that can reach nothing else."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

COMMAND = [sys.executable, "-m", "normaliser.cli"]
STARTING_SECONDS = 300


@contextmanager
def running_service(*arguments, **environment):
    """Yield a client whose `base_url` is the service's. It must stop cleanly, having logged no traceback."""
    inherited = {name: value for name, value in os.environ.items() if name != "GENEPIN_TOKEN"}
    with tempfile.NamedTemporaryFile() as file:
        log, command = Path(file.name), [*COMMAND, "serve", "--port", "0", *map(str, arguments)]
        process = subprocess.Popen(command, stderr=file, env=inherited | environment)
        try:
            deadline = time.monotonic() + STARTING_SECONDS
            while not (ready := re.search(r"serving on (\S+) ", log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            with httpx.Client(base_url=ready[1], timeout=120, trust_env=False) as client:
                yield client
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0 and "Traceback" not in log.read_text(), log.read_text()
        finally:
            process.kill()
            process.wait()


def find_browser():
    """The paths of Chromium and its driver. Given both, Selenium downloads nothing."""
    paths = shutil.which("chromium"), shutil.which("chromedriver")
    return paths if all(paths) else None


def open_browser(downloads, scale=1):
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location, driver = find_browser()
    for argument in (
        "--headless=new",
        "--no-sandbox",  # Chromium refuses to run as root otherwise, and containers run as root.
        "--disable-dev-shm-usage",
        "--disable-gpu",
        "--disable-background-networking",
        "--disable-component-update",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        f"--force-device-scale-factor={scale}",
        "--window-size=1360,900",
    ):
        options.add_argument(argument)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    return webdriver.Chrome(options, webdriver.ChromeService(driver))
