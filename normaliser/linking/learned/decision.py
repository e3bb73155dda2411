"""Turns the rankers' beliefs into verdicts: which spans are mentions, and of which genes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from indexer.lexicon import Gene
from normaliser.linking.learned.batch import Batch, Pair
from normaliser.linking.learned.candidates import Name
from normaliser.linking.learned.gene_features import Listing
from normaliser.linking.learned.species_features import Choices
from normaliser.model_files import Array
from normaliser.results import CERTAIN
from normaliser.tuples import new

DEFAULT_CONFIDENCE = 0.37
# A further gene or species joins the best one if it is nearly as likely.
SECOND_CONCEPT = 0.8
SECOND_SPECIES = 0.75
GIVEN_SPECIES = 0.9
LEAST_CONCEPT = 0.2
LEAST_SPECIES = 0.3
TAGGED = 0.5
MOSTLY_A_GENE = 0.5


class Beliefs(NamedTuple):
    concepts: Array
    choices: Choices
    species: Array
    listing: Listing
    confidences: Array


class Option(NamedTuple):
    """A gene for one occurrence. `choice` is its row among the species choices."""

    fit: float
    confidence: float
    concept: float
    species: float
    choice: int
    gene: Gene
    pair: Pair


class Verdict(NamedTuple):
    strength: float
    occurrence: int
    choices: range
    options: Sequence[Option]
    answer: Sequence[Option]
    is_family: bool = False


def decide(batch: Batch, beliefs: Beliefs) -> list[Verdict]:
    """In the order of the batch. Only given mentions may overlap."""
    least = DEFAULT_CONFIDENCE if batch.options.min_confidence is None else batch.options.min_confidence
    verdicts = list(_verdicts(batch, beliefs, least))
    if batch.options.given_mentions:
        return verdicts
    return _place_the_rest(batch, _without_overlaps(batch, verdicts), least)


def _verdicts(batch: Batch, beliefs: Beliefs, least: float) -> Iterator[Verdict]:
    links, choices = beliefs.listing.links, beliefs.choices
    of_name: dict[int, list[tuple[int, float, float, Gene, Pair]]] = {}
    columns = links.slots.tolist(), beliefs.confidences[links.rows].tolist(), beliefs.concepts[links.pairs].tolist()
    for slot, confidence, concept, gene, p in zip(*columns, links.genes, links.pairs.tolist(), strict=True):
        of_name.setdefault(batch.pairs[p].name, []).append((slot, confidence, concept, gene, batch.pairs[p]))
    occurrences, firsts, sizes = np.unique(choices.occurrences, return_index=True, return_counts=True)
    species, slots, names = beliefs.species.tolist(), choices.slots.tolist(), batch.by_name.of_row.tolist()
    for occurrence, first, size in zip(occurrences.tolist(), firsts.tolist(), sizes.tolist(), strict=True):
        _, _, score, family_score = batch.variants[occurrence]
        options = []
        for slot, confidence, concept, gene, pair in of_name.get(names[occurrence], ()):
            row = first + slot - slots[first]
            fit = concept * species[row] * confidence**0.5
            options.append(new(Option, (fit, confidence, concept, species[row], row, gene, pair)))
        if len(options) > 1:
            options.sort(key=lambda option: (-option.fit, option.gene.gene_id))
        name, rows, is_given = names[occurrence], range(first, first + size), score == CERTAIN
        belief = score + family_score
        if is_given:
            answer = _given_answer(options, least, max(species[first : first + size]))
        else:
            answer = _answer(options, least)
        if answer and not is_given and _stands_for_several(batch, name, occurrence, answer):
            if belief >= TAGGED:
                yield Verdict(1 + belief**0.5 * answer[0].concept, occurrence, rows, options, (), True)
        elif answer and belief * answer[0].concept >= 0.01:
            strength = 1 + (score + 0.5 * family_score) ** 0.5 * max(option.concept for option in answer)
            yield Verdict(strength, occurrence, rows, options, answer)
        elif belief >= TAGGED and (is_given or not _is_defined_otherwise(batch, name)):
            is_family = not is_given and (family_score > score or _has_members(batch.names[name]))
            yield Verdict(belief, occurrence, rows, options, (), is_family)


def _answer(options: Sequence[Option], least: float) -> list[Option]:
    """The best gene of the name or of each member, and those that are nearly as likely."""
    least_concept = LEAST_CONCEPT * min(least / DEFAULT_CONFIDENCE, 1)
    options = [option for option in options if option.confidence >= least and option.concept >= least_concept]
    if len(options) < 2:
        return options
    best: dict[int, Option] = {}
    answer: dict[int, Option] = {}
    for option in options:
        top = best.setdefault(option.pair.candidate.member, option)
        same_species = option.choice == top.choice or option.species >= max(SECOND_SPECIES, 0.75 * top.species)
        if same_species and option.concept >= SECOND_CONCEPT * top.concept:
            answer.setdefault(option.gene.gene_id, option)
    return sorted(answer.values(), key=lambda option: option.pair.candidate.member)


def _given_answer(options: Sequence[Option], least: float, best_species: float) -> list[Option]:
    """A span that the user vouches for gets the likeliest gene of its likeliest species, however unsure that is."""
    fitting = [option for option in options if option.species >= GIVEN_SPECIES * best_species]
    return _answer(fitting, least) or fitting[:1]


def _place_the_rest(batch: Batch, winners: list[Verdict], least: float) -> list[Verdict]:
    """A gene that the document is likely to have, but that won no mention, joins the one that fits it best."""
    documents = batch.documents.tolist()
    placed = {(documents[v.occurrence], option.gene.gene_id) for v in winners for option in v.answer}
    left: dict[tuple[int, int], tuple[int, Option]] = {}
    for number, verdict in enumerate(winners):
        for option in verdict.options if verdict.answer else ():
            key = documents[verdict.occurrence], option.gene.gene_id
            likely = (
                option.confidence >= max(least, DEFAULT_CONFIDENCE)
                and option.concept >= LEAST_CONCEPT
                and option.species >= LEAST_SPECIES
            )
            if likely and key not in placed and (key not in left or option.fit > left[key][1].fit):
                left[key] = number, option
    for number, option in left.values():
        winners[number] = winners[number]._replace(answer=[*winners[number].answer, option])
    return winners


def _is_defined_otherwise(batch: Batch, name: int) -> bool:
    definition = batch.definitions.get(name)
    return bool(definition and definition.is_short and definition.score + definition.family_score < 0.1)


def _without_overlaps(batch: Batch, verdicts: list[Verdict]) -> list[Verdict]:
    taken = [bytearray(len(reading.text)) for reading in batch.readings]
    documents, winners = batch.documents.tolist(), []
    for verdict in sorted(verdicts, key=lambda verdict: -verdict.strength):
        start, end, _, _ = batch.variants[verdict.occurrence]
        marks = taken[documents[verdict.occurrence]]
        if 1 not in marks[start:end]:
            marks[start:end] = b"\1" * (end - start)
            winners.append(verdict)
    return sorted(winners, key=lambda verdict: verdict.occurrence)


def _has_members(name: Name) -> bool:
    return bool(name.family and len(name.family.symbols) > 1)


def _stands_for_several(batch: Batch, number: int, occurrence: int, answer: Sequence[Option]) -> bool:
    """A complex is never one gene. A family's name is one only where curators mostly take it so, as with VEGF."""
    name = batch.names[number]
    if not name.family or len(name.family.symbols) < 2 or name.traits.members:
        return False
    if batch.roles["names_a_group"][occurrence]:
        return True
    if any(option.pair.candidate.traits.is_symbol and not option.pair.candidate.traits.change for option in answer):
        return False
    if (definition := batch.definitions.get(number)) and definition.is_short and answer[0].pair.defined_quality > 0.8:
        return answer[0].pair.candidate.traits.in_family > 0 and name.family.is_complex
    return name.family.is_complex or name.traits.gene_rate < MOSTLY_A_GENE
