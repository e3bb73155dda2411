"""Kuo, Ling and Hsu (2011): filter by abbreviations, designate species, retrieve, and link the longest variant."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from indexer.lexicon import Entry, Lexicon
from normaliser.documents import SECTIONS
from normaliser.linking.retrieval import Query, Resolution, Retrieved, resolve, retrieve
from normaliser.results import GeneMatch, Hit, Mention, SpeciesEvidence, Variant
from normaliser.stages import Links, Method, Options, Reading
from normaliser.tagging.kuo2011 import LINKING_THRESHOLD, TAGGING_THRESHOLD, SoftTagger
from species.assignment import PREFIXED, Assignment, SpeciesContext, assign_by_kuo_rules
from species.mentions import HUMAN

MOST_ALTERNATIVES = 10


class _Designated(NamedTuple):
    """A variant with its species, and its queries in the order in which they are tried."""

    variant: Variant
    species: Assignment | None
    queries: tuple[Query, ...]


class _Matched(NamedTuple):
    variant: Variant
    species: Assignment | None
    name: str
    hits: Sequence[Retrieved]
    resolution: Resolution


def load_method(lexicon: Lexicon, models: Path) -> Method:
    return Method(SoftTagger.load(models), KuoLinker(lexicon), frozenset(SECTIONS) - {"methods", "references"})


@dataclass(frozen=True)
class KuoLinker:
    """`abbreviation_filter` and `species_rules` are the paper's ablations."""

    lexicon: Lexicon
    abbreviation_filter: bool = True
    species_rules: Collection[int] = (1, 2, 3)

    def link(self, readings: Sequence[Reading], variants: Sequence[Sequence[Variant]], options: Options) -> list[Links]:
        designated = [self._designate(r, found, options) for r, found in zip(readings, variants, strict=True)]
        queries = [query for document in designated for item in document for query in item.queries]
        retrieved = retrieve(self.lexicon, queries, always_search=options.keep_hits)
        resolved = {query: resolve(query.name, hits) for query, hits in retrieved.items()}
        genes = self.lexicon.genes({hit.entry.gene_id for hits in retrieved.values() for hit in hits})
        symbols = {gene_id: gene.symbol for gene_id, gene in genes.items()}
        return [
            _links(reading.text, [_match(item, retrieved, resolved) for item in document], symbols, options)
            for reading, document in zip(readings, designated, strict=True)
        ]

    def _designate(self, reading: Reading, variants: Sequence[Variant], options: Options) -> list[_Designated]:
        if self.abbreviation_filter and not options.given_mentions:
            variants = filter_short_forms(reading, variants, options.allow)
        least = LINKING_THRESHOLD if options.min_confidence is None else options.min_confidence
        variants = [variant for variant in variants if variant.score >= least]
        taxonomy, default = self.lexicon.taxonomy(), options.prefer_species or HUMAN
        context = SpeciesContext(reading.text, reading.sentences, reading.species, taxonomy, default=default)
        assigned = assign_by_kuo_rules(context, [variant[:2] for variant in variants], self.species_rules)
        designated = []
        for variant, assignment in zip(variants, assigned, strict=True):
            species = assignment if options.species is None else Assignment(options.species, "forced")
            names = _names(reading.text, variant, context.within(variant[:2]))
            queries = tuple(Query(name, species.tax_id) for name in names) if species else ()
            designated.append(_Designated(variant, species, queries))
        return designated


def filter_short_forms(reading: Reading, variants: Sequence[Variant], allowed: Collection[str] = ()) -> list[Variant]:
    """Drop a short form everywhere, with the variants inside it, if no definition of it has a tagged long form."""
    text = reading.text
    tagged = {place for start, end, score, _ in variants if score >= LINKING_THRESHOLD for place in range(start, end)}
    defined = [(text[slice(*short)], not tagged.isdisjoint(range(*long))) for short, long in reading.abbreviations]
    invalid = {name for name, _ in defined} - {name for name, is_gene in defined if is_gene} - set(allowed)
    dropped = {place for start, end, *_ in variants if text[start:end] in invalid for place in range(start, end)}
    return [variant for variant in variants if not dropped.issuperset(range(variant.start, variant.end))]


def _names(text: str, variant: Variant, species_word: Assignment | None) -> list[str]:
    """The variant, and then the variant without what rule 1 reads in it: "human p53" is p53, and hTERT is TERT."""
    names = [text[variant.start : variant.end]]
    if species_word:
        names.append(text[variant.start : species_word.start] + text[species_word.end : variant.end])
    names = [" ".join(name.split()) for name in names]
    return [*names, names[-1][1:]] if PREFIXED.match(names[-1]) else names


def _match(
    item: _Designated, retrieved: Mapping[Query, list[Retrieved]], resolved: Mapping[Query, Resolution]
) -> _Matched:
    for query in item.queries:
        if resolved[query].candidates or query == item.queries[-1]:
            return _Matched(item.variant, item.species, query.name, retrieved[query], resolved[query])
    return _Matched(item.variant, item.species, "", (), resolve("", ()))


def _links(text: str, matched: Sequence[_Matched], symbols: Mapping[int, str], options: Options) -> Links:
    mentions, hits = [], []
    for group in _overlapping(matched):
        chosen = group if options.given_mentions else _longest(group)
        mentions += [_mention(text, item, group, symbols) for item in chosen]
        if options.keep_hits:
            hits += [hit for item in group for hit in _hits(item, item in chosen, symbols)]
    return Links(mentions, hits)


def _overlapping(matched: Iterable[_Matched]) -> Iterator[list[_Matched]]:
    group: list[_Matched] = []
    end = 0
    for item in matched:
        if group and item.variant.start >= end:
            yield group
            group = []
        group.append(item)
        end = max(end, item.variant.end)
    if group:
        yield group


def _longest(group: Sequence[_Matched]) -> list[_Matched]:
    """The longest names that match, even if ambiguous. Where none does, the best variant stands unlinked."""
    linked = sorted(
        (m for m in group if m.resolution.candidates), key=lambda m: (-len(m.name), m.variant.end - m.variant.start)
    )
    unlinked = sorted((m for m in group if m.variant.score >= TAGGING_THRESHOLD), key=lambda m: -m.variant.score)
    chosen: list[_Matched] = []
    for item in linked + unlinked:
        if not any(_overlap(item.variant, other.variant) for other in chosen):
            chosen.append(item)
    return sorted(chosen, key=lambda item: item.variant)


def _mention(text: str, item: _Matched, group: Sequence[_Matched], symbols: Mapping[int, str]) -> Mention:
    variant, species, winner = item.variant, item.species, item.resolution.winner
    rivals = sorted((m for m in group if _overlap(m.variant, variant)), key=lambda m: (m is not item, -m.variant.score))
    others: dict[int, GeneMatch] = {}
    for rival in rivals:
        candidates = rival.resolution.candidates
        for entry in candidates:
            if not winner or entry.gene_id != winner.gene_id:
                others.setdefault(entry.gene_id, _gene(entry, rival.variant.score / (len(candidates) + 1), symbols))
    return Mention(
        variant.start,
        variant.end,
        text[variant.start : variant.end],
        "gene",
        variant.score,
        tax_ids=(species.tax_id,) if species else (),
        genes=(_gene(winner, variant.score, symbols),) if winner else (),
        alternatives=tuple(others.values())[:MOST_ALTERNATIVES],
        species_evidence=(_evidence(text, species),) if species else (),
        variants=tuple(sorted(rival.variant for rival in rivals)),
    )


def _gene(entry: Entry, confidence: float, symbols: Mapping[int, str]) -> GeneMatch:
    return GeneMatch(
        entry.gene_id, symbols[entry.gene_id], entry.tax_id, round(confidence, 4), entry.name, entry.column
    )


def _evidence(text: str, species: Assignment) -> SpeciesEvidence:
    return SpeciesEvidence(*species, text="" if species.start is None else text[species.start : species.end])


def _hits(item: _Matched, chosen: bool, symbols: Mapping[int, str]) -> Iterator[Hit]:
    start, end, score, _ = item.variant
    for entry, search_score, _, kept in item.hits:
        won = chosen and entry == item.resolution.winner
        gene = entry.tax_id, entry.gene_id, symbols[entry.gene_id]
        yield Hit(start, end, *gene, entry.name, entry.column, search_score, kept, won, score if won else 0.0)


def _overlap(one: Variant, other: Variant) -> bool:
    return one.start < other.end and other.start < one.end
