"""The compose file, as Docker Compose reads it. No container is started."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.search_server import installation

FILE = Path(__file__).parents[1] / "docker-compose.yml"


@pytest.fixture(scope="module")
def services():
    command = [installation() / "bin" / "docker-compose", "--file", FILE, "config", "--format", "json"]
    checked = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (checked.returncode, checked.stderr) == (0, "")
    return json.loads(checked.stdout)["services"]


def test_images_are_pinned_and_the_stack_has_one_version(services):
    versions = {name: re.search(r":(\d+\.\d+\.\d+)", service["image"])[1] for name, service in services.items()}
    assert versions["elasticsearch"] == versions["kibana"]


def test_ports_are_on_loopback_and_data_on_a_volume(services):
    ports = [(port["host_ip"], port["published"]) for service in services.values() for port in service.get("ports", ())]
    assert sorted(ports) == [("127.0.0.1", "5601"), ("127.0.0.1", "9200")]
    [volume] = services["elasticsearch"]["volumes"]
    assert (volume["type"], volume["target"]) == ("volume", "/usr/share/elasticsearch/data")


def test_each_service_waits_until_the_one_before_is_healthy(services):
    for name, before in ("kibana", "elasticsearch"), ("setup", "kibana"):
        assert services[name]["depends_on"][before]["condition"] == "service_healthy"
        assert services[before]["healthcheck"]["test"]


def test_the_setup_goes_on_after_a_failure_and_never_indexes_twice(services, tmp_path):
    *shell, script = services["setup"]["command"]
    stand_ins = 'pip() { :; }; genepin() { echo "$*"; test "$1" != "$FAILING"; }\n'

    def started(failing=""):
        command = [*shell, stand_ins + script.replace("/done", str(tmp_path))]
        ended = subprocess.run(command, env=os.environ | {"FAILING": failing}, capture_output=True, text=True)
        return ended.returncode, ended.stdout.splitlines()

    index, kibana = "index build --starter", "kibana http://kibana:5601"
    assert started(failing="index") == (1, [index])
    assert started(failing="kibana") == (1, [index, kibana])
    assert started() == (0, [kibana])
    assert started() == (0, [])
