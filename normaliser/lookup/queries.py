"""A batch of queries, each read as what it is: an identifier, a spreadsheet's date or a name."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice

from indexer.entries import LONGEST_NAME
from indexer.lexicon import Lexicon, LexiconError
from normaliser.collector import collector_paused
from normaliser.errors import GenepinError
from normaliser.lookup.answers import Answer
from normaliser.lookup.excel_dates import repair_date, symbols_of_date, symbols_of_serial
from normaliser.lookup.identifiers import answer_accessions, answer_gene_ids, parse_accession, parse_gene_id
from normaliser.lookup.names import answer_names
from normaliser.lookup.taxa import assume_taxa, usual_taxa

BATCH_NAMES = 10_000
# NA is also an alias of human XK, and na and nan are symbols in the fly.
MISSING_VALUES = frozenset({"na", "n/a", "#n/a", "<na>", "nan", "null", "none", "#value!", "#ref!", "#name?"})
MOST_NAMES_IN_A_CELL = 30

# Most queries begin with a letter and have neither a colon nor a long number, so they skip the identifiers' patterns.
_PLAIN_NAME = re.compile(r"(?![Ll][Oo][Cc][0-9])[A-Za-z](?:[^:0-9]++|[0-9]{1,4}(?![0-9]))*+")
_SCIENTIFIC = re.compile(r"[0-9](?:[.,][0-9]+)?E\+[0-9]+", re.IGNORECASE)
_BETWEEN_NAMES = re.compile(r"[/;|,\n]")
_SHARED_STEM = re.compile(r"(?<!/)/(?:[0-9]|\w{1,2}\b|(?:alpha|beta|gamma|delta)\b)")
_CHROMOSOME = re.compile(r"(?:CHR(?:OMOSOME)?[ _]?)?(?:([0-9]+|[XY])(?:\.0|[PQ][0-9PQ.TER-]*)|(.*))", re.DOTALL)


def query_many(
    lexicon: Lexicon,
    names: Iterable[str | int],
    tax_id: int | None = None,
    *,
    chromosome: str | int | None = None,
    top: int | None = None,
    explain: bool = False,
    method: str = "learned",
) -> Iterator[Answer]:
    """Stream an answer for each name, in order."""
    if top is not None and top < 1:
        raise GenepinError(f"the number of genes to show must be 1 or more, not {top}")
    place = parse_chromosome(chromosome)
    if place and method != "learned":
        raise GenepinError(f"{method} takes no chromosome hint; only the learned method does")
    texts = map(str, [names] if isinstance(names, str | int) else names)

    def stream() -> Iterator[Answer]:
        while batch := list(islice(texts, BATCH_NAMES)):
            answers = answer_queries(lexicon, {text.strip() for text in batch}, tax_id, place, method=method)
            if explain:
                from normaliser.lookup.explanations import explain_answers

                answers = explain_answers(lexicon, answers, tax_id)
            for text in batch:
                answer = answers[text.strip()]
                if answer.query != text or (top and len(answer.genes) > top):
                    answer = answer._replace(query=text, genes=answer.genes[:top])
                yield answer

    return stream()


def parse_chromosome(hint: str | int | None) -> str | None:
    """chr2, 2 and 2q22.3 are all 2."""
    found = _CHROMOSOME.fullmatch("" if hint is None else str(hint).strip().upper())
    chromosome = found and (found[1] or found[2])
    if not chromosome or chromosome.lower() in MISSING_VALUES or chromosome == "-":
        return None
    return "MT" if chromosome == "M" else chromosome


@collector_paused()
def answer_queries(
    lexicon: Lexicon,
    texts: Collection[str],
    tax_id: int | None,
    chromosome: str | None = None,
    *,
    method: str = "learned",
    serials: bool = True,
) -> dict[str, Answer]:
    """`texts` are stripped. `serials` lets a number be a spreadsheet's date, which it is not in a column of IDs."""
    if not (taxa := usual_taxa(lexicon)):
        raise LexiconError("the index has no genes; build it again")
    answers: dict[str, Answer] = {}
    gene_ids, accessions, dates, names = {}, {}, {}, []
    for text in texts:
        if not text or len(text) > LONGEST_NAME:
            answers[text] = Answer(text, "not_found", (), "too long to be a name" if text else "empty")
        elif _PLAIN_NAME.fullmatch(text):
            names.append(text)
            if text[-1].isdigit() and not text.isalnum() and (symbols := symbols_of_date(text)):
                dates[text] = symbols
        elif (gene_id := parse_gene_id(text)) is not None:
            gene_ids[text] = gene_id
            if serials and text[0].isdigit() and (symbols := symbols_of_serial(gene_id)):
                dates[text] = symbols
        elif accession := parse_accession(text):
            accessions[text] = accession
        elif _SCIENTIFIC.fullmatch(text):
            answers[text] = Answer(
                text, "not_found", (), "a clone name or an ID that a spreadsheet rounded to a number"
            )
        else:
            names.append(text)
            if not text.isalnum() and (symbols := symbols_of_date(text)):
                dates[text] = symbols

    identified = answer_gene_ids(lexicon, gene_ids) | answer_accessions(lexicon, accessions, {*taxa, tax_id or taxa[0]})
    answers |= {text: _within_species(lexicon, answer, tax_id) for text, answer in identified.items()}
    # LOC numbers and the like are the symbols of some genes that have since been given another ID.
    names += [text for text in gene_ids if text[:3].upper() == "LOC" and not answers[text].genes]
    answers |= _answer_names(lexicon, names, tax_id, taxa, chromosome, method)
    if method == "learned":
        for text, symbols in dates.items():
            if not _is_as_written(answers[text]):
                repaired = repair_date(lexicon, text, symbols, tax_id or taxa[0], chromosome)
                answers[text] = _with_date(answers[text], repaired)
        answers |= _answer_lists(lexicon, [text for text in names if not answers[text].genes], tax_id, taxa)
    return answers


def _answer_names(
    lexicon: Lexicon, names: Collection[str], tax_id: int | None, taxa: list[int], chromosome: str | None, method: str
) -> dict[str, Answer]:
    if not names:
        return {}
    by_taxon: dict[int, list[str]] = defaultdict(list)
    if tax_id:
        by_taxon[tax_id] += names
    else:
        for name, taxon in assume_taxa(lexicon, names, taxa).items():
            by_taxon[taxon].append(name)
    answers: dict[str, Answer] = {}
    for taxon, own in by_taxon.items():
        if method == "learned":
            answers |= answer_names(lexicon, own, taxon, chromosome)
        else:
            from normaliser.lookup.papers import ANSWERERS

            answers |= ANSWERERS[method](lexicon, own, taxon)
    for name, answer in answers.items():
        if name.lower() in MISSING_VALUES and not (tax_id and answer.gene and answer.gene.symbol == name):
            answers[name] = Answer(name, "not_found", (), "the mark of a missing value")
    return answers


def _within_species(lexicon: Lexicon, answer: Answer, tax_id: int | None) -> Answer:
    if tax_id is None or not answer.genes or any(gene.tax_id == tax_id for gene in answer.genes):
        return answer
    taxonomy, other = lexicon.taxonomy(), answer.genes[0].tax_id
    if taxonomy.species_of(other) == taxonomy.species_of(tax_id):
        return answer
    return Answer(answer.query, "not_found", (), f"{answer.reason} in another species, {taxonomy.name(other)}")


def _is_as_written(answer: Answer) -> bool:
    """Oct-4 and the worm's sep-1 are names, though they look like dates."""
    return any(gene.match != "gene_id" and gene.spelling in ("exact", "case") for gene in answer.genes)


def _with_date(answer: Answer, repaired: Answer | None) -> Answer:
    if repaired is None:
        return answer
    if answer.gene is None or answer.gene.match != "gene_id":
        return repaired
    genes = (*repaired.genes, *answer.genes)
    return repaired._replace(status="ambiguous", genes=genes, reason=f"{repaired.reason}; or {answer.reason}")


def _answer_lists(lexicon: Lexicon, texts: Iterable[str], tax_id: int | None, taxa: list[int]) -> Mapping[str, Answer]:
    """A probe or a protein group may stand for several genes: "HBA1 /// HBA2"."""
    lists = {}
    for text in texts:
        parts = [part.strip() for part in _BETWEEN_NAMES.split(text) if part.strip()]
        # What follows the slash of SMAD2/3 or CD11b/c is no name by itself.
        if 1 < len(parts) <= MOST_NAMES_IN_A_CELL and not _SHARED_STEM.search(text):
            lists[text] = parts
    found = _answer_names(lexicon, {part for parts in lists.values() for part in parts}, tax_id, taxa, None, "learned")
    answers = {}
    for text, parts in lists.items():
        if all(found[part].genes for part in parts):
            genes = tuple({found[part].genes[0].gene_id: found[part].genes[0] for part in parts}.values())
            one = len(genes) == 1 and any(found[part].gene for part in parts)
            answers[text] = Answer(text, "matched" if one else "ambiguous", genes, f"a list of {len(parts)} names")
    return answers
