"""What `--explain` and `--log-hits` show: the paper's retrieval and post-filter, beside the genes that were ranked."""

from collections.abc import Iterator, Mapping, Sequence

from es_mappings.keys import name_tokens
from indexer.entries import LONGEST_NAME
from indexer.lexicon import Gene, Lexicon
from normaliser.linking.retrieval import Query, Retrieved, name_pattern, retrieve
from normaliser.lookup.answers import Answer, Explanation
from normaliser.lookup.names import name_keys
from normaliser.lookup.taxa import usual_taxa
from normaliser.results import Hit


def explain_answers(lexicon: Lexicon, answers: Mapping[str, Answer], tax_id: int | None) -> dict[str, Answer]:
    usual = tax_id or usual_taxa(lexicon)[0]
    queries = {
        text: Query(text, answer.genes[0].tax_id if answer.genes else usual)
        for text, answer in answers.items()
        if 0 < len(text) <= LONGEST_NAME
    }
    retrieved = retrieve(lexicon, queries.values(), always_search=True)
    genes = lexicon.genes({hit.entry.gene_id for hits in retrieved.values() for hit in hits})
    explained = {text: answer._replace(explanation=Explanation((), (), "", ())) for text, answer in answers.items()}
    for text, query in queries.items():
        hits = tuple(_hits(answers[text], retrieved[query], genes))
        explanation = Explanation(tuple(name_tokens(text)), name_keys(text), name_pattern(text), hits)
        explained[text] = answers[text]._replace(explanation=explanation)
    return explained


def _hits(answer: Answer, retrieved: Sequence[Retrieved], genes: Mapping[int, Gene]) -> Iterator[Hit]:
    """The entry by which each ranked gene matched, which may be an orthologue's, and then every other one."""
    end = len(answer.query)
    for gene in answer.genes:
        won = gene is answer.gene
        yield Hit(0, end, gene.tax_id, gene.gene_id, gene.symbol, gene.name, gene.column, 1.0, True, won, float(won))
    shown = {(gene.name, gene.tax_id, gene.gene_id, gene.column) for gene in answer.genes}
    for entry, score, _, kept in retrieved:
        if entry not in shown:
            name, tax_id, gene_id, column = entry
            yield Hit(0, end, tax_id, gene_id, genes[gene_id].symbol, name, column, score, kept, False, 0.0)
