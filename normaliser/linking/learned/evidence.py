"""The reasons that go with an answer: the name that matched, the words behind the species, a family's members."""

from collections.abc import Sequence

from es_mappings.keys import name_key
from indexer.lexicon import Gene
from normaliser.families import Family
from normaliser.linking.learned.batch import Batch
from normaliser.linking.learned.candidates import Candidate
from normaliser.linking.learned.catalogue import Catalogue
from normaliser.linking.learned.forms import Change, species_prefix
from normaliser.linking.learned.gene_features import Listing, namesake
from normaliser.linking.learned.species_features import Choices
from normaliser.model_files import Array
from normaliser.results import GeneMatch, Hit, Mention, SpeciesEvidence
from normaliser.tuples import new
from species.mentions import HUMAN

MOST_MEMBERS = 50


def gene_match(gene: Gene, candidate: Candidate, confidence: float) -> GeneMatch:
    match = candidate.matches.get(gene.tax_id)
    if match is None or match.change is Change.REMEMBERED:
        match = next(iter(candidate.matches.values()))
    name, _, source, column = match.entry
    column = "corpus" if match.change is Change.REMEMBERED else column
    via = None if source == gene.gene_id else source
    return new(GeneMatch, (gene.gene_id, gene.symbol, gene.tax_id, round(confidence, 4), name, column, via))


def species_evidence(batch: Batch, choices: Choices, row: int) -> SpeciesEvidence:
    """The most direct sign of a chosen species. The ranker weighed the others too."""
    table, tax_id = choices.table, int(choices.taxa[row])
    if batch.options.species:
        return SpeciesEvidence(tax_id, "forced")
    before, after = choices.before[row], choices.after[row]
    if table["has_prefix"][row] > 1:
        start = batch.variants[choices.occurrences[row]].start
        prefix = species_prefix(batch.readings[batch.documents[choices.occurrences[row]]].text[start : start + 8])
        return SpeciesEvidence(tax_id, "prefix", start, start + len(prefix), prefix)
    if table["attached"][row]:
        reason, nearest = "previous_word", before
    elif table["in_sentence"][row]:
        reason, nearest = "same_sentence", before if table["sentences_before"][row] == 0 else after
    elif max(before, after) >= 0:
        reason, nearest = "document", before if before >= 0 else after
    elif tax_id == batch.options.prefer_species:
        return SpeciesEvidence(tax_id, "preferred")
    else:
        return SpeciesEvidence(
            tax_id, "spelling" if table["as_written"][row] > table["rival_as_written"][row] else "topic"
        )
    mention = choices.mentions[nearest]
    return new(SpeciesEvidence, (tax_id, reason, mention.start, mention.end, mention.text))


def family_members(asked: Sequence[tuple[Family | None, int]], catalogue: Catalogue) -> list[tuple[GeneMatch, ...]]:
    """Each family's members in its taxon. They are not answers, and so have no confidence."""
    wanted = [(family, tax_id) for family, tax_id in dict.fromkeys(asked) if family]
    keys = {symbol: name_key(symbol) for family, _ in wanted for symbol in family.symbols[:MOST_MEMBERS]}
    entries = catalogue.entries(keys.values())
    humans = {
        symbol: entry.gene_id
        for symbol, key in keys.items()
        for entry in reversed(entries[key])
        if entry.tax_id == HUMAN and entry.name == symbol and entry.column in ("authority_symbol", "symbol")
    }
    listed = {(f, t): [humans[s] for s in f.symbols[:MOST_MEMBERS] if s in humans] for f, t in wanted}
    orthologs = catalogue.orthologs(human for (_, t), own in listed.items() if t != HUMAN for human in own)
    choices = {
        (human, t): [human] if t == HUMAN else [other.gene_id for other in orthologs[human] if other.tax_id == t]
        for (_, t), own in listed.items()
        for human in own
    }
    genes = catalogue.genes([*humans.values(), *(gene_id for own in choices.values() for gene_id in own)])
    members: dict[tuple[Family | None, int], tuple[GeneMatch, ...]] = {}
    for (family, t), own in listed.items():
        found = (namesake(genes[human], choices[human, t], genes) for human in own)
        members[family, t] = tuple(
            GeneMatch(gene.gene_id, gene.symbol, t, 0.0, family.name, "family") for gene in dict.fromkeys(found) if gene
        )
    return [members.get(key, ()) for key in asked]


def hits_of(
    batch: Batch, chances: Array, listing: Listing, confidences: Array, mentions: Sequence[Sequence[Mention]]
) -> list[list[Hit]]:
    """Every candidate of every variant. One is kept if the first ranker passed it on; its score is its match's."""
    hits: list[list[Hit]] = [[] for _ in batch.readings]
    if not batch.options.keep_hits:
        return hits
    links = listing.links
    passed: dict[int, list[tuple[Gene, float]]] = {}
    for pair_row, gene, confidence in zip(
        links.pairs.tolist(), links.genes, confidences[links.rows].tolist(), strict=True
    ):
        passed.setdefault(pair_row, []).append((gene, confidence))
    of_name: dict[int, list[tuple[GeneMatch, float, bool]]] = {}
    for row, (name, candidate, _, _) in enumerate(batch.pairs):
        for gene, confidence in passed.get(row, [(candidate.gene, float(chances[row]))]):
            match = gene_match(gene, candidate, confidence)
            of_name.setdefault(name, []).append((match, round(candidate.traits.quality, 4), row in passed))
    won = {(d, m.start, m.end, gene.gene_id) for d, own in enumerate(mentions) for m in own for gene in m.genes}
    for (start, end, _, _), d, name in zip(
        batch.variants, batch.documents.tolist(), batch.by_name.of_row.tolist(), strict=True
    ):
        for (gene_id, symbol, tax_id, confidence, text, column, _), score, kept in of_name.get(name, ()):
            is_winner = kept and (d, start, end, gene_id) in won
            hits[d].append(Hit(start, end, tax_id, gene_id, symbol, text, column, score, kept, is_winner, confidence))
    return hits
