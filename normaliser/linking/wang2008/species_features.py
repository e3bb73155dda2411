"""The features of Wang and Matthews' species tagger.

There is no part-of-speech tagger or lemmatiser here: Porter stems stand in for lemmas, and the two content words
before a mention for both its preceding nouns and its preceding adjectives.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence

import Stemmer

from species.assignment import Span, SpeciesContext

CONTEXT_WORDS = 200
SPECIES_WORDS = 5
CONTENT_WORDS = 2
CONTEXT_FEATURES = ("leftContext=", "rightContext=")

STOP_WORDS = frozenset(
    """a about after all also among an and are as at be been between both but by can could did do does during each
    for from had has have here however if in into is it its may more most no not of on only or other our over such
    than that the their then there these they this those through thus to under up upon via was we were when where
    whereas which while who will with within without""".split()  # noqa: SIM905
)
# The paper's stop pattern: a word needs a letter.
WORD = re.compile(r"\b\d*[^\W\d_][^\W_]*")


def species_features(context: SpeciesContext, spans: Sequence[Span]) -> list[set[str]]:
    words = [word for word in WORD.finditer(context.text) if word[0].lower() not in STOP_WORDS]
    starts = [word.start() for word in words]
    stems = Stemmer.Stemmer("porter", 0).stemWords([word[0].lower() for word in words])
    as_left, as_right = ([feature + stem for stem in stems] for feature in CONTEXT_FEATURES)
    in_document = {f"documentSpeciesIDs={tax_id}" for tax_id in context.weights}
    rows = []
    for start, end in spans:
        left, right = bisect_left(starts, start), bisect_left(starts, end)
        row = {f"firstLetter={context.text[start : start + 1].strip()}", *in_document}
        row.update(as_left[max(left - CONTEXT_WORDS, 0) : left], as_right[right : right + CONTEXT_WORDS])
        preceding = reversed(stems[max(left - CONTENT_WORDS, 0) : left])
        row.update(f"leftContentWords{place}={stem}" for place, stem in enumerate(preceding, 1))
        split = context.words_before(start)
        sides = {
            "left": context.words[max(split - SPECIES_WORDS, 0) : split][::-1],
            "right": context.words[split : split + SPECIES_WORDS],
        }
        for side, species_words in sides.items():
            for place, word in enumerate(species_words, 1):
                row.add(f"{side}SpeciesIDs{place}={word.tax_id}")
                row.add(f"{side}SpeciesWords={' '.join(word.text.lower().split())}")
        rows.append(row)
    return rows
