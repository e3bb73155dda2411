"""Finds the words of a text that point to a species."""

import re
from collections.abc import Iterator
from itertools import compress, count

from species.cell_lines import CELL_KINDS
from species.dictionary import Source, SpeciesDictionary, fold
from species.mentions import Kind, SpeciesMention
from species.reagents import is_reagent
from species.taxonomy import Taxonomy
from species.words import ALSO_SYMBOLS_OR_SURNAMES, USUAL_SPECIES

MOST_WORDS = 8
MOST_CHARACTERS = 100
SHORTEST_CAPITALISED_WORD = 5

KINDS: dict[Source, Kind] = {
    "latin": "name",
    "common": "name",
    "rare_word": "name",
    "acronym": "name",
    "genus": "genus",
    "implied": "implied",
    "strain": "implied",
    "cell_line": "cell_line",
    "doubtful_cell_line": "cell_line",
}

# These begin with a literal, which lets the regular expression engine skip ahead.
ABBREVIATED = re.compile(r"\.(?:(?<=\b[A-Z]\.)|(?<=\b[A-Z][a-z]\.))\s{0,2}([a-z]{3,}|[A-Z]{4,})\b")
CELLS = re.compile(r" cell(?:s|[ -]lines?)\b")
DEFINITION = re.compile(r" \(([A-Z][A-Za-z]*[A-Z](?:-?\d)?)\)")
BREAK = re.compile(r"[,;:()\[\]—]|\.\s+[A-Z][a-z]|\s{4}")
CELL_AFTER = re.compile(r"(?:[,/]? (?:and |or )?[A-Z][\w-]*\d\w*){0,4}\)?(?: [a-z]+(?:oma|ic|al|er|ate|ia)){0,2}\Wcell")
CELL_BEFORE = re.compile(r"cell(?:s|\Wlines?),? \(?(?:[A-Z][\w-]+,? (?:and )?){0,3}\Z")
CAPITALS_BEFORE = re.compile(r"\b[A-Z]{2,} \Z")
CAPITALS_AFTER = re.compile(r" [A-Z]{2,}\b")
# What a common name is part of when it means no animal or plant.
OTHER_SENSE = re.compile(
    r"(?<=non.)human|(?<=the.)fly(?=[,.])|fly.ash|calf.(?:muscle|pain|vein|hypertr|circumf)|corn.oil|man.made|"
    r"tobacco.(?:smok|us|expos|consum|carcin|specific|related|and.alcohol)|cat.(?:no|eye|#|\.)|cotton.wool|"
    r"rhesus.(?:blood|factor)|canine.(?:teeth|tooth)|mouse.click|worm.like|m(?:urine|ouse).double.minute|"
    r"(?<=trojan.)horse",
    re.IGNORECASE,
)


class SpeciesFinder:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._dictionary = SpeciesDictionary(taxonomy)

    def find(self, text: str) -> list[SpeciesMention]:
        """Mentions in the order of the text. None overlap: the first wins, and then the longest."""
        found = self._settle_genera(text, list(self._names(text)))
        found = [*self._abbreviated(text, found), *found, *self._defined(text, found), *self._added_cell_lines(text)]
        mentions, done = [], 0
        for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
            if mention.start >= done:
                reagent = is_reagent(text, mention.start, mention.end, mention.tax_id)
                mentions.append(mention._replace(kind="reagent") if reagent else mention)
                done = mention.end
        return mentions

    def _names(self, text: str) -> Iterator[SpeciesMention]:
        folded = f" {fold(text)} "
        words = [*folded.split(), ""]
        known = self._dictionary
        start = counted = done = 0
        for row in compress(count(), map(known.first_words.__contains__, words)):
            word = words[row]
            pair = f"{word} {words[row + 1]}"
            most = MOST_WORDS if pair in known.first_pairs else 2 if pair in known.keys else int(word in known.keys)
            if not most:
                continue
            # Offsets are worked out only for the few words that get this far.
            for _ in range(words[counted : row + 1].count(word)):
                start = folded.index(f" {word} ", start) + 1
            counted = row + 1
            if start > done and (mention := self._longest(text, folded, start - 1, words[row : row + most])):
                done = mention.end
                yield mention

    def _longest(self, text: str, folded: str, start: int, words: list[str]) -> SpeciesMention | None:
        for size in range(len(words), 0, -1):
            if (key := " ".join(words[:size])) not in self._dictionary.keys:
                continue
            end = start
            for word in words[:size]:
                end = folded.index(word, end + 1) + len(word) - 1
            written = text[start:end]
            meaning = self._dictionary.look_up(key, written)
            if meaning and not (size > 1 and BREAK.search(written)) and _fits(text, start, end, meaning[1]):
                return SpeciesMention(start, end, written, meaning[0], KINDS[meaning[1]])
        return None

    def _settle_genera(self, text: str, found: list[SpeciesMention]) -> list[SpeciesMention]:
        """A genus means the species of it that the text names, or else its usual one. Others are mostly surnames."""
        named = {m.text.split()[0]: m.tax_id for m in reversed(found) if m.kind == "name"}
        settled = []
        for mention in found:
            if mention.kind == "genus":
                tax_id = named.get(mention.text) or USUAL_SPECIES.get(mention.text.title())
                if not tax_id and text[max(mention.start - 2, 0) : mention.start].strip() not in ("", "."):
                    usual = self._taxonomy.usual_species(mention.tax_id)
                    tax_id = usual if self._taxonomy.has_genes(usual) else None
                if not tax_id:
                    continue
                mention = mention._replace(tax_id=tax_id)
            settled.append(mention)
        return settled

    def _abbreviated(self, text: str, found: list[SpeciesMention]) -> Iterator[SpeciesMention]:
        """The name "C. elegans" is the species that the text spells out, or else one with genes, or the best known."""
        for match in ABBREVIATED.finditer(text):
            start = match.start() - (1 if text[match.start() - 1].isupper() else 2)
            initial = text[start : match.start()]
            species = self._dictionary.species_with_epithet(match[1].lower())
            if fitting := [tax_id for genus, tax_id in species if genus.startswith(initial)]:
                named = {mention.tax_id for mention in found if "." not in mention.text} if len(fitting) > 1 else ()
                tax_id = next((tax_id for tax_id in fitting if tax_id in named), fitting[0])
                yield SpeciesMention(start, match.end(), text[start : match.end()], tax_id, "name")

    def _defined(self, text: str, found: list[SpeciesMention]) -> Iterator[SpeciesMention]:
        """The uses of an acronym that the text defines, as in "Newcastle disease virus (NDV)"."""
        acronyms = {
            defined[1]: mention.tax_id
            for mention in found
            if " " in mention.text and mention.kind == "name" and (defined := DEFINITION.match(text, mention.end))
            if _abbreviates(defined[1], mention.text)
        }
        if acronyms:
            for use in re.finditer(rf"\b(?:{'|'.join(sorted(acronyms, reverse=True))})\b", text):
                yield SpeciesMention(*use.span(), use[0], acronyms[use[0]], "name")

    def _added_cell_lines(self, text: str) -> Iterator[SpeciesMention]:
        """An index's own cell lines are too many to trust anywhere but just before "cells"."""
        if lines := self._dictionary.added_cell_lines:
            for match in CELLS.finditer(text):
                end = match.start()
                words = text[max(end - MOST_CHARACTERS, 0) : end].split(" ")[-3:]
                for name in (" ".join(words[first:]).lstrip("(") for first in range(len(words))):
                    if name in lines and not CELL_KINDS.fullmatch(name):
                        yield SpeciesMention(end - len(name), end, name, lines[name], "cell_line")


def _abbreviates(acronym: str, name: str) -> bool:
    """A gene's symbol often follows its species in brackets, but has letters that the name lacks."""
    letters, rest = re.sub(r"[^a-z]", "", acronym.lower()), iter(name.lower())
    in_order = letters[0] == name[0].lower() and all(letter in rest for letter in letters)
    return in_order and len(letters) <= len(fold(name).split()) + 1


def _fits(text: str, start: int, end: int, source: Source) -> bool:
    """Whether the case of a name and the words beside it allow the meaning that the dictionary gave."""
    written = text[start:end]
    if source == "doubtful_cell_line":
        return bool(CELL_AFTER.match(text, end) or CELL_BEFORE.search(text, max(start - MOST_CHARACTERS, 0), start))
    if source == "genus":
        return written.istitle() or written.title() in USUAL_SPECIES
    if source == "rare_word":
        return written.islower()
    if source not in ("common", "implied"):
        return True
    if OTHER_SENSE.match(text, start):
        return False
    if written.isupper() and len(written) < SHORTEST_CAPITALISED_WORD:
        # MICE is a gene too, unless the whole phrase is in capitals.
        beside = CAPITALS_BEFORE.search(text, max(start - 30, 0), start) or CAPITALS_AFTER.match(text, end)
        return bool(beside) and written.lower() not in ALSO_SYMBOLS_OR_SURNAMES
    if not written.islower() and written.lower() in ALSO_SYMBOLS_OR_SURNAMES:
        return False
    return not written.isalpha() or written.isupper() or written[1:].islower()
