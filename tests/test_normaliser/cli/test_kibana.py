"""Against a stand-in that answers as Kibana's import API is documented to."""

import email
import json

import pytest

from es_mappings.kibana import saved_objects
from tests.commands import run
from tests.stand_ins import Reply, serving

INDEX = "http://127.0.0.1:1/genes"  # Only its name is used.
COUNT = len(saved_objects("genes"))


def test_the_objects_are_written_as_ndjson(tmp_path):
    assert run("kibana", "--index", INDEX, "-o", tmp_path / "objects.ndjson").status == 0
    written = (tmp_path / "objects.ndjson").read_text()
    assert list(map(json.loads, written.splitlines())) == saved_objects("genes")
    assert run("kibana", "--index", INDEX, "-o", "-").out == written


def test_the_objects_are_imported(monkeypatch):
    monkeypatch.setenv("GENEPIN_ES_API_KEY", "a2V5")
    seen = []
    with serving(lambda request: seen.append(request) or Reply({"success": True, "successCount": COUNT})) as url:
        ended = run("kibana", f"{url}/s/lab/", "--index", INDEX)
    assert ended == (0, f"{url}/s/lab/app/dashboards#/view/genes-dashboard\n", "")
    [(method, target, headers, body)] = seen
    assert (method, target) == ("POST", "/s/lab/api/saved_objects/_import?overwrite=true")
    assert (headers["kbn-xsrf"], headers["Authorization"]) == ("true", "ApiKey a2V5")
    [part] = email.message_from_bytes(f"Content-Type: {headers['Content-Type']}\n\n".encode() + body).get_payload()
    assert (part.get_param("name", header="Content-Disposition"), part.get_filename()) == ("file", "genes.ndjson")
    assert list(map(json.loads, part.get_payload().splitlines())) == saved_objects("genes")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (
            Reply({"success": False, "successCount": 3, "errors": [{"id": "a", "error": {"type": "conflict"}}]}),
            f"imported 3 of {COUNT}: a (conflict)",
        ),
        (Reply({"success": True, "successCount": 1}), f"imported 1 of {COUNT}"),
        (Reply({"message": "belongs to a more\nrecent version"}, 422), "belongs to a more recent version"),
        (Reply({}, 401), "wants credentials"),
        (Reply(b"Kibana server is not ready yet", 503), "is not Kibana, or is not ready"),
        (None, "cannot be reached"),
    ],
)
def test_a_failed_import_is_one_line(reply, cause):
    with serving(lambda _: reply) as url:
        assert cause in run("kibana", url, "--index", INDEX).error()
