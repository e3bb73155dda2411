import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin

TEXTS = ["🧬 Human IL-6 rose in Paris.", "", "In mice, Trp53 was lost."]
GENES = [[("IL-6", [3569])], [], [("Trp53", [22059])]]


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("genepin", config=config)
    return nlp


def genes(doc):
    return [(span.text, span._.gene_ids) for span in doc.spans["genes"]]


@pytest.fixture(scope="module")
def nlp(normaliser):
    return pipeline()


def test_spans_get_gene_ids_and_the_record(nlp, normaliser):
    doc = nlp(TEXTS[0])
    [span] = doc.spans["genes"]
    assert (span.text, span.label_, span.kb_id_, doc.ents) == ("IL-6", "GENE", "3569", ())
    assert doc._.genepin == normaliser.annotate(TEXTS[0]).to_dict()
    assert span._.genepin == doc._.genepin["mentions"][0]
    assert (doc[:1]._.genepin, doc[:1]._.gene_ids) == (None, [])


def test_mentions_inside_one_token_keep_their_own_genes(nlp):
    words = ["Human", "BRCA1/EGFR", "rose"]
    doc = pipeline(allow=["BRCA1", "EGFR"], species="human")(spacy.tokens.Doc(nlp.vocab, words))
    assert genes(doc) == [("BRCA1/EGFR", [672]), ("BRCA1/EGFR", [1956])]
    assert [span._.genepin["text"] for span in doc.spans["genes"]] == ["BRCA1", "EGFR"]


def test_entities_give_way_only_to_genes(normaliser):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns(
        [{"label": "OTHER", "pattern": words} for words in ("Paris", "IL-6 rose")]
    )
    nlp.add_pipe("genepin", config={"set_ents": True, "species": 10090, "spans_key": "sc"})
    doc = nlp(TEXTS[0])
    assert [(entity.text, entity._.gene_ids) for entity in doc.ents] == [("IL-6", [16193]), ("Paris", [])]
    assert list(doc.spans) == ["sc"]


def test_documents_and_the_pipeline_survive_saving(nlp):
    stored = DocBin(docs=nlp.pipe(TEXTS), store_user_data=True).to_bytes()
    docs = list(DocBin().from_bytes(stored).get_docs(nlp.vocab))
    assert list(map(genes, docs)) == GENES
    assert docs[0].spans["genes"][0]._.genepin["text"] == "IL-6"
    assert genes(pickle.loads(pickle.dumps(nlp))(TEXTS[0])) == GENES[0]


def test_a_saved_pipeline_loads_by_entry_point_and_runs_in_workers(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    script = f"""import spacy
nlp = spacy.load({str(tmp_path)!r})
nlp("Warm, so that the workers inherit an open index.")
print([[(s.text, s._.gene_ids) for s in d.spans["genes"]] for d in nlp.pipe({TEXTS!r}, n_process=2, batch_size=1)])"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=300)
    assert run.stdout.strip() == str(GENES), run.stderr
