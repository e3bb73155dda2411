import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.search_server"]

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the corpora and samples in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def normaliser():
    """The shipped models on the starter lexicon."""
    from normaliser import Normaliser

    with Normaliser() as opened:
        yield opened


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"a skip fails in CI: {report.longrepr[2]}"
    return report
