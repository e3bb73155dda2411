"""What words say of species: a document's or a sentence's as a whole, and those around a species' name."""

from collections.abc import Mapping, Sequence
from itertools import chain, repeat
from typing import NamedTuple, Self

import numpy as np

from normaliser.linking.learned.arrays import logistic, place
from normaliser.model_files import Array, pack_text, unpack_text
from species.mentions import HUMAN, MOUSE, RAT, SpeciesMention

# The last column stands for every other species.
TOPIC_TAXA = (HUMAN, MOUSE, RAT)
# Kinds of study differ in their species, and in how freely they name genes.
CUES = {
    name: frozenset(words.split())
    for name, words in {
        "xenograft": "xenograft xenografts xenografted nude athymic scid nsg orthotopic",
        "tumour": "cancer carcinoma tumor tumors metastasis melanoma glioma leukemia lines",
        "knockout": "knockout ko deficient null transgenic cre conditional littermates",
        "cloning": "cloning cloned cdna homolog homologue chromosome library identity sequence encodes novel isolated",
        "variation": "mutation mutations polymorphism polymorphisms exon allele genotype heterozygous snp missense",
        "signalling": "signaling signalling pathway pathways knockdown sirna inhibited upregulated attenuated",
    }.items()
}
_BIOLOGY = """
allele antibody antigen cdna cytokine dna encodes encoding enzyme enzymes exon expression gene genes genetic genome
genotype hormone kinase mrna mutant mutation mutations peptide polymorphism promoter protein proteins receptor
receptors rna secretion serum signaling signalling transcription
"""
BIOLOGY = frozenset(_BIOLOGY.split())
_SEPARATORS = bytes(c if chr(c).isalnum() or c > 127 else 32 for c in range(256))


def words_of(text: str) -> set[str]:
    return set(_split(text))


def words_around(text: str, mention: SpeciesMention) -> set[str]:
    """ "Human cells" says more of a paper's genes than "human disease" does."""
    before = _split(text[max(mention.start - 40, 0) : mention.start])[-3:]
    after = _split(text[mention.end : mention.end + 40])[:3]
    own = mention.text.lower() if mention.tax_id in TOPIC_TAXA and mention.kind != "cell_line" else mention.kind
    taxon = mention.tax_id if mention.tax_id in TOPIC_TAXA else 0
    near = [*(f"<{word}" for word in before[-1:]), *(f">{word}" for word in after[:1]), *before, *after]
    return {f"={own.replace(' ', '')}", *near, *(f"{taxon}:{word}" for word in near)}


def _split(text: str) -> list[str]:
    return text.lower().encode("ascii", "replace").translate(_SEPARATORS).decode().split()


class Topics(NamedTuple):
    """Logistic regressions on the set of words. The last row of `weights` is the intercept."""

    rows: Mapping[str, int]
    weights: Array

    def predict(self, documents: Sequence[set[str]]) -> Array:
        rows = np.fromiter(map(self.rows.get, chain.from_iterable(documents), repeat(-1)), np.int64)
        owners = np.repeat(np.arange(len(documents)), [len(words) for words in documents])
        # Sorted, so that a sum is rounded alike whatever the order of a set.
        owners, rows = np.divmod(np.sort(place(owners, rows)[rows >= 0]), 2**32)
        sizes = np.bincount(owners, minlength=len(documents))
        sums = np.array([np.bincount(owners, column, len(documents)) for column in self.weights[rows].T]).T
        return logistic(self.weights[-1] + sums / np.sqrt(np.maximum(sizes, 1))[:, None])

    def to_arrays(self, prefix: str) -> dict[str, Array]:
        return {f"{prefix}.words": pack_text(" ".join(self.rows)), f"{prefix}.weights": self.weights}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], prefix: str) -> Self:
        words = unpack_text(arrays[f"{prefix}.words"]).split()
        return cls({word: row for row, word in enumerate(words)}, arrays[f"{prefix}.weights"])


class WordModels(NamedTuple):
    """The first two give a chance for each of `TOPIC_TAXA`. The last gives the chance that a species has genes near."""

    document: Topics
    sentence: Topics
    mention: Topics
