"""schemathesis sends each route what its schema allows and what it forbids, and checks each reply against it."""

import subprocess
import sys

from tests.web_service import running_service

TOKEN = "a-token-for-these-tests"
# A schema cannot list the species of an index or tie spans to a text, so a request that fits it may still get a 422.
# A limit of size is a 413 wherever it is met.
SETTINGS = """
[checks]
positive_data_acceptance.expected-statuses = [200, 404, 422]
negative_data_rejection.expected-statuses = [400, 401, 404, 405, 413, 415, 422]
"""


def test_schemathesis_finds_no_fault(normaliser, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(SETTINGS)
    with running_service(GENEPIN_TOKEN=TOKEN) as service:
        paths = service.get("/openapi.json").json()["paths"]
        options = ["--checks", "all", "--seed", "1", "--max-examples", "40", "--generation-database", "none"]
        options += ["--request-timeout", "120", "--suppress-health-check", "all", "--no-color"]
        command = [sys.executable, "-m", "schemathesis.cli", "run", str(service.base_url.join("/openapi.json"))]
        run = subprocess.run(
            [*command, *options, "--header", f"Authorization: Bearer {TOKEN}"],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
    assert run.returncode == 0, run.stdout + run.stderr
    assert f"Tested: {len(paths)}" in run.stdout
    print(run.stdout)


def test_full_replies_fit_the_schema(service):
    """Generated texts seldom hold a gene."""
    import schemathesis

    schema = schemathesis.openapi.from_dict(service.get("/openapi.json").json())
    request = {"text": "In mice, IL-1 alpha, p65 and ERK1/2 bind the NF-κB complex.", "include_text": True}
    reply = service.post("/api/annotate", json=request)
    assert reply.json()["mentions"]
    schema["/api/annotate"]["POST"].validate_response(reply)
    reply = service.post("/api/query/batch", json={"names": ["p53", "2-Sep", "ERK", "?"], "explain": True})
    schema["/api/query/batch"]["POST"].validate_response(reply)
