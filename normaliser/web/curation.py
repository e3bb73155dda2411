"""Results from decisions that were made already: a curator's on the page, or those that a file carries."""

from collections.abc import Iterable

from indexer.lexicon import Lexicon
from normaliser.centrality import rank_genes
from normaliser.documents import Annotation, Document
from normaliser.errors import GenepinError
from normaliser.formats.exchange import is_replaced
from normaliser.formats.identifiers import gene_ids
from normaliser.results import CERTAIN, GeneMatch, Mention, Result
from normaliser.sentences import split_sentences
from normaliser.stages import Reading
from species.mentions import SpeciesMention

UNKNOWN_TAXON = 0


def curated_result(document: Document, mentions: Iterable[Mention], species: Iterable[SpeciesMention]) -> Result:
    ordered, words = tuple(sorted(mentions, key=lambda mention: (mention.start, mention.end))), tuple(species)
    for start, end, text in [(m.start, m.end, m.text) for m in ordered] + [word[:3] for word in words]:
        if not 0 <= start < end <= len(document.text) or document.text[start:end] != text:
            raise GenepinError(f"document {document.id}: {text!r} is not at {start} to {end}")
    reading = Reading(document, document.text, split_sentences(document.text, document.passages), (), words)
    return Result(document, ordered, words, rank_genes(reading, ordered))


def own_mentions(document: Document, lexicon: Lexicon) -> list[Mention]:
    """The genes and families that the file marks, if it links any. An ID that the index lacks is kept."""
    marked = [given for given in document.annotations if is_replaced(given.type) and given.start < given.end]
    ids = {gene_id for given in marked for gene_id in gene_ids(given.identifier)}
    if not ids:
        return []
    known = lexicon.genes(ids)

    def match(gene_id: int) -> GeneMatch:
        symbol, tax_id = (gene.symbol, gene.tax_id) if (gene := known.get(gene_id)) else (str(gene_id), UNKNOWN_TAXON)
        return GeneMatch(gene_id, symbol, tax_id, CERTAIN, "", "file")

    def mention(given: Annotation) -> Mention:
        matches = tuple(map(match, dict.fromkeys(gene_ids(given.identifier))))
        taxa = tuple(dict.fromkeys(gene.tax_id for gene in matches if gene.tax_id))
        start, end, text = given.start, given.end, document.text[given.start : given.end]
        if given.is_gene:
            return Mention(start, end, text, "gene", CERTAIN, taxa, genes=matches)
        return Mention(start, end, text, "family", CERTAIN, taxa, members=matches)

    return [mention(given) for given in marked]
