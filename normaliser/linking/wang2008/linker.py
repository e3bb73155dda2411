"""Wang and Matthews' term identification: tag the species, match, rank, and answer with the first gene."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from es_mappings.keys import plain_key
from indexer.lexicon import Lexicon
from normaliser.linking.wang2008.matcher import LONGEST_NAME, Rule, match_names
from normaliser.linking.wang2008.ranker import Candidate, Ranker
from normaliser.linking.wang2008.species_tagger import SpeciesTagger, Tagged
from normaliser.results import GeneMatch, Hit, Mention, SpeciesEvidence, Variant
from normaliser.stages import Links, Options, Reading
from normaliser.tagging.kuo2011 import best_variants
from species.assignment import Assignment, SpeciesContext
from species.mentions import HUMAN

MIN_CONFIDENCE = 0.2
ALTERNATIVES = 5

Weights = dict[int, float]


class Term(NamedTuple):
    """A mention that awaits its gene. `names` is the tagger's span, and that without a leading species word."""

    variant: Variant
    text: str
    names: tuple[str, str]
    overlapping: tuple[Variant, ...]
    species: Weights
    evidence: tuple[SpeciesEvidence, ...]


@dataclass(frozen=True)
class WangLinker:
    lexicon: Lexicon
    rules: Sequence[Rule]
    species_tagger: SpeciesTagger

    def link(self, readings: Sequence[Reading], variants: Sequence[Sequence[Variant]], options: Options) -> list[Links]:
        documents = [self._terms(reading, found, options) for reading, found in zip(readings, variants, strict=True)]
        terms = [term for document in documents for term in document]
        names = {name for term in terms for name in term.names}
        rank = self.ranking(names, {tax_id for term in terms for tax_id in term.species})
        least = MIN_CONFIDENCE if options.min_confidence is None else options.min_confidence
        blocked = set() if options.given_mentions else set(map(plain_key, options.block))
        links = []
        for document in documents:
            answers = []
            for term in document:
                candidates = rank(term.names[0], term.species) or rank(term.names[1], term.species)
                # A blocked name comes back inside longer spans, such as "human IL-6 gene".
                spellings = [term.text, *(candidate.entry.name for candidate in candidates[:1])]
                if not blocked or blocked.isdisjoint(map(plain_key, spellings)):
                    answers.append(_answer(term, candidates, least))
            hits = [hit for _, found in answers for hit in found] if options.keep_hits else []
            links.append(Links([mention for mention, _ in answers], hits))
        return links

    def context(self, reading: Reading, options: Options) -> SpeciesContext:
        taxonomy = self.lexicon.taxonomy()
        default = options.prefer_species or HUMAN
        if not taxonomy.has_genes(default):
            default = max(taxonomy.genes, key=taxonomy.genes.__getitem__, default=HUMAN)
        return SpeciesContext(reading.text, reading.sentences, reading.species, taxonomy, default=default)

    def weights(self, context: SpeciesContext, tagged: Tagged | None) -> Weights:
        """Majority Vote's weights, but the tagger's for the species it chose. The species it knows stay possible."""
        weights = dict.fromkeys([*self.species_tagger.tax_ids, context.default], 0.0) | context.weights
        if tagged:
            if tagged.assignment.rule != "species_tagger":
                # A document's only named species has the weight 1, and would tie with the rule's choice.
                weights = {tax_id: weight / 2 for tax_id, weight in weights.items()}
            weights[tagged.assignment.tax_id] = tagged.weight
        elif not context.weights:
            weights[context.default] = 1.0
        return weights

    def ranking(self, names: Collection[str], tax_ids: Collection[int]) -> Callable[[str, Weights], list[Candidate]]:
        """Asks the lexicon once, and gives a function from one of the names and its species to ranked genes."""
        matches = match_names(self.lexicon, self.rules, names, tax_ids)
        ranker = Ranker(self.lexicon, (match for found in matches.values() for match in found))
        return lambda name, species: ranker.rank(matches[name], species)

    def _terms(self, reading: Reading, variants: Sequence[Variant], options: Options) -> list[Term]:
        text, context = reading.text, self.context(reading, options)
        chosen = variants if options.given_mentions else best_variants(variants)
        trimmed = [_after_species(context, variant) for variant in chosen]
        votes = {w.tax_id: SpeciesEvidence(w.tax_id, "majority", w.start, w.end, w.text) for w in context.words[::-1]}
        starts, terms = [variant.start for variant in variants], []
        for whole, inner, tagged in zip(chosen, trimmed, self._tag(context, trimmed, options), strict=True):
            names = text[whole.start : whole.end], text[inner.start : inner.end]
            variant = whole if options.given_mentions or names[0] in options.allow else inner
            nearby = variants[bisect_left(starts, whole.start - LONGEST_NAME) : bisect_left(starts, whole.end)]
            overlapping = tuple(other for other in nearby if other.end > whole.start)
            species = {options.species: 1.0} if options.species else self.weights(context, tagged)
            tax_id, rule, start, end = tagged.assignment
            evidence = SpeciesEvidence(tax_id, rule, start, end, "" if start is None else text[start:end])
            spelled = text[variant.start : variant.end]
            terms.append(Term(variant, spelled, names, overlapping, species, (evidence, *votes.values())))
        return terms

    def _tag(self, context: SpeciesContext, variants: Sequence[Variant], options: Options) -> list[Tagged]:
        if options.species:
            return [Tagged(Assignment(options.species, "forced"), 1.0)] * len(variants)
        spans = [(variant.start, variant.end) for variant in variants]
        tagged = self.species_tagger.tag_with_rules(context, spans, options.prefer_species)
        # With no species word to go by, the tagger knows neither the user's preference nor what the index holds.
        default = Tagged(context.majority(), 1.0)
        if options.prefer_species and not context.words:
            return [default if tag.assignment.rule == "species_tagger" else tag for tag in tagged]
        return [tag if self.lexicon.taxonomy().has_genes(tag.assignment.tax_id) else default for tag in tagged]


def _after_species(context: SpeciesContext, variant: Variant) -> Variant:
    """The tagger learnt from a corpus in which "human p53" is one name, and the paper's rules expect two."""
    word = context.within((variant.start, variant.end))
    if word and word.end and word.start == variant.start and context.text[word.end : variant.end].startswith(" "):
        return variant._replace(start=word.end + 1)
    return variant


def _gene_matches(variant: Variant, candidates: Sequence[Candidate], species: Weights) -> list[GeneMatch]:
    """The paper's scores only order genes. A confidence is a score's share, less any doubt of span, name or species."""
    total, likeliest = sum(candidate.score for candidate in candidates), max(species.values())
    matches = []
    for candidate in candidates:
        belief = variant.score * candidate.score / total * candidate.match * min(candidate.species / likeliest, 1)
        gene, entry = candidate.gene, candidate.entry
        matches.append(GeneMatch(gene.gene_id, gene.symbol, gene.tax_id, round(belief, 4), entry.name, entry.column))
    return matches


def _answer(term: Term, candidates: Sequence[Candidate], least: float) -> tuple[Mention, Iterator[Hit]]:
    """A first gene that is less certain than `least` is only an alternative."""
    start, end = term.variant.start, term.variant.end
    matches = _gene_matches(term.variant, candidates, term.species)
    genes = tuple(match for match in matches[:1] if match.confidence >= least)
    tax_id = genes[0].tax_id if genes else term.evidence[0].tax_id
    evidence = next((found for found in term.evidence if found.tax_id == tax_id), SpeciesEvidence(tax_id, "best_match"))
    mention = Mention(
        start,
        end,
        term.text,
        "gene",
        matches[0].confidence if matches else 0.0,
        (tax_id,),
        genes=genes,
        alternatives=tuple(matches[len(genes) :][:ALTERNATIVES]),
        species_evidence=(evidence,),
        variants=term.overlapping,
    )
    hits = (
        Hit(start, end, m.tax_id, m.gene_id, m.symbol, m.name, m.column, c.match, True, m in genes, m.confidence)
        for m, c in zip(matches, candidates, strict=True)
    )
    return mention, hits
