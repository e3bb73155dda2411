"""Wang and Matthews (2008). The paper starts from marked mentions, so ours are the best variants of `kuo2011`."""

from pathlib import Path

from indexer.lexicon import Lexicon
from normaliser.linking.wang2008.linker import WangLinker
from normaliser.linking.wang2008.matcher import SHIPPED_RULES, read_rules
from normaliser.linking.wang2008.species_tagger import SpeciesTagger
from normaliser.stages import Method
from normaliser.tagging.kuo2011 import SoftTagger


def load_linker(lexicon: Lexicon, models: Path) -> WangLinker:
    own_rules = models / SHIPPED_RULES.name
    rules = read_rules(own_rules if own_rules.exists() else SHIPPED_RULES)
    return WangLinker(lexicon, rules, SpeciesTagger.load(models))


def load_method(lexicon: Lexicon, models: Path) -> Method:
    return Method(SoftTagger.load(models.with_name("kuo2011")), load_linker(lexicon, models))
