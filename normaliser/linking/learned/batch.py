"""Lays a batch of documents out as flat tables: occurrences, the names that they spell, and those names' candidates."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from normaliser.linking.learned.arrays import Groups, Table, place
from normaliser.linking.learned.candidates import Candidate, CandidateFinder, Name
from normaliser.linking.learned.catalogue import LENDERS
from normaliser.linking.learned.composites import with_composites
from normaliser.linking.learned.declarations import with_declarations
from normaliser.linking.learned.matches import Effort, Request
from normaliser.linking.learned.topics import CUES, Topics, words_of
from normaliser.model_files import Array
from normaliser.results import Variant
from normaliser.stages import Options, Reading
from normaliser.tuples import new
from species.mentions import SpeciesMention
from species.taxonomy import Taxonomy

# Fly, the two yeasts, worm, Arabidopsis and zebrafish are tried when a document names no species.
MODEL_ORGANISMS = (7227, 4932, 4896, 6239, 3702, 7955)
MOST_TAXA = 10
MOST_CUES = 5
WORTH_LOOKING_UP = 0.04
WORTH_GUESSING = 0.12
WORTH_SEARCHING = 0.35

# What the words that follow an occurrence make of it.
_ROLE = re.compile(
    r"(?: \([^()]{1,15}\))?\)?[ -]?(?:"
    r"(?P<names_a_part>(?:type \w+[ -])?(?:like|homology|domains?|repeats?|motifs?|box)\b)"
    r"|(?P<names_another>(?:receptors?|ligand|kinase|related|associated|interacting|inducible|binding (?:prot|fact))\b)"
    r"|(?P<names_a_group>(?:\w+ )?(?:sub|super)?famil|complex|isoforms)"
    r"|(?P<names_a_gene>gene\b|cDNA|mRNA|protein\b|expression|transcript\b|promoter|muta|polymorph|variant|allele)"
    r"|(?P<names_a_thing>cells?\b|\(?\+|positive|patients|group|syndrome|disease|inhibitor|antagonist|tag))"
)


class Setting(NamedTuple):
    """What a document says of species. Here every TaxID is the one that holds the genes, the most mentioned first."""

    mentions: Sequence[SpeciesMention]
    counts: dict[int, int]
    searched: tuple[int, ...]
    words: set[str]
    cues: list[int]


class Definition(NamedTuple):
    """The other forms of an abbreviated name, and the tagger's best belief in them."""

    others: list[str]
    is_short: bool
    score: float
    family_score: float


class Pair(NamedTuple):
    """A candidate for a name. `own` is false if it matched only the name's long or short form."""

    name: int
    candidate: Candidate
    own: bool
    defined_quality: float


@dataclass(frozen=True)
class Batch:
    """`variants` are the occurrences, document by document. `starts` and `ends` are places (see `arrays.place`)."""

    readings: Sequence[Reading]
    options: Options
    settings: Sequence[Setting]
    topics: Array
    variants: Sequence[Variant]
    documents: Array
    starts: Array
    ends: Array
    scores: Array
    family_scores: Array
    sentences: Array
    sentence_starts: Array
    roles: Table
    by_name: Groups
    names: Sequence[Name]
    definitions: dict[int, Definition]
    pairs: Sequence[Pair]
    pair_names: Array

    @property
    def name_documents(self) -> Array:
        return self.documents[self.by_name.first]


def lay_out(
    readings: Sequence[Reading],
    tagged: Sequence[Sequence[Variant]],
    options: Options,
    taxonomy: Taxonomy,
    finder: CandidateFinder,
    topics: Topics,
) -> Batch:
    settings = [_setting(reading, options, taxonomy) for reading in readings]
    if not options.given_mentions:
        named = [setting.searched if setting.counts.keys() & setting.searched else () for setting in settings]
        tagged = with_declarations([reading.text for reading in readings], named, tagged, finder, options.block)
    variants: list[Variant] = []
    requests: list[Request] = []
    definitions: dict[int, Definition] = {}
    counts: list[int] = []
    name_numbers: list[int] = []
    roles: list[int] = []
    for reading, own, setting in zip(readings, tagged, settings, strict=True):
        own = with_composites(reading.text, own)
        spelled = [_spelling(reading.text, start, end) for start, end, _, _ in own]
        numbers = {text: number for number, text in enumerate(dict.fromkeys(spelled), len(requests))}
        defined = _definitions(reading, own, spelled)
        beliefs = dict.fromkeys(numbers, 0.0)
        for text, (_, _, score, family_score) in zip(spelled, own, strict=True):
            beliefs[text] = max(beliefs[text], score + family_score / 2, defined[text].score if text in defined else 0)
        requests += [_request(text, setting.searched, belief) for text, belief in beliefs.items()]
        name_numbers += map(numbers.__getitem__, spelled)
        definitions |= {numbers[text]: d for text, d in defined.items() if beliefs.get(text, 0) >= WORTH_LOOKING_UP}
        roles += [found.lastindex or 0 if (found := _ROLE.match(reading.text, variant.end)) else 0 for variant in own]
        variants += own
        counts.append(len(own))
    others = {n: [requests[n]._replace(name=text) for text in d.others] for n, d in definitions.items()}
    analysed = finder.find(chain(requests, *others.values()))
    names = [analysed[request] for request in requests]
    pairs = [
        pair
        for n, name in enumerate(names)
        for pair in _pairs(n, name, [analysed[other] for other in others.get(n, ())])
    ]
    documents = np.repeat(np.arange(len(readings)), counts)
    starts, ends, scores, family_scores = np.fromiter(chain(*variants), np.float64).reshape(-1, 4).T
    sentence_starts = np.array([(d << 32) + s.start for d, r in enumerate(readings) for s in r.sentences], np.int64)
    starts = place(documents, starts.astype(np.int64))
    return Batch(
        readings=readings,
        options=options,
        settings=settings,
        topics=topics.predict([setting.words for setting in settings]),
        variants=variants,
        documents=documents,
        starts=starts,
        ends=place(documents, ends.astype(np.int64)),
        scores=scores,
        family_scores=family_scores,
        sentences=np.searchsorted(sentence_starts, starts, "right"),
        sentence_starts=sentence_starts,
        roles={role: np.equal(roles, number) for role, number in _ROLE.groupindex.items()},
        by_name=Groups(np.array(name_numbers, np.int64)),
        names=names,
        definitions=definitions,
        pairs=pairs,
        pair_names=np.array([pair.name for pair in pairs], np.int64),
    )


def _request(text: str, taxa: tuple[int, ...], belief: float) -> Request:
    """The less the tagger believes in a name, the less is spent on it."""
    if belief < WORTH_LOOKING_UP:
        return Request("", (), Effort.EXACT)
    return Request(text, taxa, Effort((belief >= WORTH_GUESSING) + (belief >= WORTH_SEARCHING)))


def _spelling(text: str, start: int, end: int) -> str:
    return " ".join(text[start:end].split())


def _setting(reading: Reading, options: Options, taxonomy: Taxonomy) -> Setting:
    mentions = [m._replace(tax_id=taxonomy.gene_taxon(m.tax_id)) for m in reading.species if m.kind != "reagent"]
    counts = dict(Counter(mention.tax_id for mention in mentions).most_common(MOST_TAXA))
    if options.species:
        mentions, counts = [], {options.species: 3}
    elif options.prefer_species:
        counts.setdefault(options.prefer_species, 1)
    indexed = {tax_id for tax_id in counts if tax_id in taxonomy.genes}
    searched = indexed or {taxonomy.gene_taxon(tax_id) for tax_id in MODEL_ORGANISMS} & taxonomy.genes.keys()
    words = words_of(reading.text)
    cues = [min(len(own & words), MOST_CUES) for own in CUES.values()]
    return Setting(mentions, counts, tuple(sorted(searched.difference(LENDERS))), words, cues)


def _definitions(reading: Reading, variants: Sequence[Variant], spelled: Sequence[str]) -> dict[str, Definition]:
    """A long form is what the abbreviation finder saw, and also the tagger's best span that ends with it."""
    ending_at: dict[int, list[int]] = {}
    for number, variant in enumerate(variants):
        ending_at.setdefault(variant.end, []).append(number)
    definitions: dict[str, Definition] = {}
    for short, long in reading.abbreviations:
        short_text, long_text = _spelling(reading.text, *short), _spelling(reading.text, *long)
        longs = sorted(ending_at.get(long.end, ()), key=lambda n: -variants[n].score - variants[n].family_score)
        texts = list(dict.fromkeys([long_text, *(spelled[n] for n in longs[:1])]))
        definitions.setdefault(short_text, Definition(texts, True, *_belief(variants, longs)))
        belief = _belief(variants, ending_at.get(short.end, ()))
        for text in texts:
            definitions.setdefault(text, Definition([short_text], False, *belief))
    return definitions


def _belief(variants: Sequence[Variant], numbers: Sequence[int]) -> tuple[float, float]:
    return min(sum(variants[n].score for n in numbers), 1), min(sum(variants[n].family_score for n in numbers), 1)


def _pairs(number: int, name: Name, others: Sequence[Name]) -> list[Pair]:
    if not others:
        return [new(Pair, (number, candidate, True, -1)) for candidate in name.candidates]
    lent: dict[int, Candidate] = {}
    for candidate in sorted((c for other in others for c in other.candidates), key=lambda c: -c.traits.quality):
        lent.setdefault(candidate.gene.gene_id, candidate)
    qualities = {gene_id: candidate.traits.quality for gene_id, candidate in lent.items()}
    own = [Pair(number, c, True, qualities.get(c.gene.gene_id, 0)) for c in name.candidates]
    for candidate in name.candidates:
        lent.pop(candidate.gene.gene_id, None)
    return own + [Pair(number, candidate, False, candidate.traits.quality) for candidate in lent.values()]
