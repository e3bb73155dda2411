"""Wang and Matthews (2008). The paper starts from marked mentions, so ours are the best variants of `kuo2011`.

The models are imported late, so that a query can use the matcher and the ranker without loading NumPy.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from indexer.lexicon import Lexicon
from normaliser.linking.wang2008.matcher import SHIPPED_RULES, read_rules
from normaliser.stages import Method

if TYPE_CHECKING:
    from normaliser.linking.wang2008.linker import WangLinker


def load_linker(lexicon: Lexicon, models: Path) -> WangLinker:
    from normaliser.linking.wang2008.linker import WangLinker
    from normaliser.linking.wang2008.species_tagger import SpeciesTagger

    own_rules = models / SHIPPED_RULES.name
    rules = read_rules(own_rules if own_rules.exists() else SHIPPED_RULES)
    return WangLinker(lexicon, rules, SpeciesTagger.load(models))


def load_method(lexicon: Lexicon, models: Path) -> Method:
    from normaliser.tagging.kuo2011 import SoftTagger

    return Method(SoftTagger.load(models.with_name("kuo2011")), load_linker(lexicon, models))
