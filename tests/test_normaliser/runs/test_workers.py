import json
import os
import shutil
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest

from normaliser import Document, GenepinError, pipeline
from normaliser.formats.tally import Tally
from normaliser.methods import SHIPPED_MODELS
from normaliser.runs.batches import annotate_records
from normaliser.runs.job import Job
from normaliser.runs.progress import Progress
from normaliser.runs.workers import LocalWorkers, WorkerDiedError


@pytest.fixture(scope="module")
def job(normaliser):
    return Job.prepare(None, "learned", None, {})


def test_several_workers_write_one_stream_in_order(annotate, corpus, undisturbed):
    status, out, _ = annotate(corpus, "--format", "jsonl", "--workers", 2)
    assert (status, out.encode()) == (0, b"".join(list(undisturbed.values())[:-1]))


def test_more_workers_than_documents(annotate):
    one = "--text", "Human androgen receptor (AR) binds DNA.", "--format", "jsonl"
    status, out, err = annotate(*one, "--workers", 4)
    assert (status, out, err) == annotate(*one)
    assert [gene["gene_id"] for mention in json.loads(out)["mentions"] for gene in mention["genes"]] == [367, 367]


def test_a_documents_result_does_not_depend_on_its_batch(normaliser, shared):
    from normaliser.formats.reading import read_documents

    documents = list(read_documents(shared / "data/corpora/train/nlm_gene.pubtator"))[:60]
    assert list(normaliser.annotate_many(documents)) == [normaliser.annotate(document) for document in documents]


def test_a_task_that_kills_every_worker_fails_alone():
    with closing(LocalWorkers(2)) as workers:
        deadly, harmless = workers.submit(partial(os._exit, 1)), [workers.submit(partial(abs, -n)) for n in range(4)]
        with pytest.raises(WorkerDiedError):
            workers.result(deadly)
        assert [workers.result(future) for future in [*harmless, workers.submit(partial(abs, -4))]] == [0, 1, 2, 3, 4]


def test_a_document_that_trips_a_bug_fails_alone(job, monkeypatch):
    def faulty(documents, *others, annotate=pipeline.annotate):
        if any(document.id == "2" for document in documents):
            raise IndexError("out of range")
        return annotate(documents, *others)

    monkeypatch.setattr(pipeline, "annotate", faulty)
    tally = Tally((failures := []).append)
    results = list(annotate_records(job, [Document(id, "Human KRAS") for id in "123"], tally, None))
    assert [result.document.id for result in results] == ["1", "3"]
    assert [(failure.id, "IndexError" in failure.reason) for failure in failures] == [("2", True)]
    assert (tally.documents, tally.failures) == (2, 1)


@pytest.mark.parametrize("what", ["genepin", "gene_data", "models"])
def test_a_worker_with_other_data_refuses(job, what):
    with pytest.raises(GenepinError, match=f"a worker has {what.replace('_', ' ')} .* and this command other"):
        replace(job, versions=job.versions._replace(**{what: "other"})).annotate([Document("1", "KRAS")])


def test_the_tagger_that_wang2008_borrows_counts_among_its_models(tmp_path, normaliser):
    shutil.copytree(SHIPPED_MODELS / "wang2008", tmp_path / "wang2008")
    shutil.copytree(SHIPPED_MODELS / "kuo2011", tmp_path / "kuo2011")
    shipped = Job.prepare(None, "wang2008", None, {}).versions
    assert Job.prepare(None, "wang2008", tmp_path, {}).versions == shipped
    (tmp_path / "kuo2011/tagger.npz").write_bytes(b"trained again")
    assert Job.prepare(None, "wang2008", tmp_path, {}).versions != shipped


def test_the_time_left_counts_inputs_that_are_half_read(tmp_path):
    progress = Progress(inputs=4, size=4000)
    assert progress.line([tmp_path / "no mark yet"], 5) == "0 of 4 inputs, 0 documents"
    progress.finish(size=600, documents=240_000)
    (mark := tmp_path / "mark").write_text("400 120000")
    assert progress.line([mark], 1800) == "1 of 4 inputs, 360,000 documents, 200/s, 1 h 30 min left"
