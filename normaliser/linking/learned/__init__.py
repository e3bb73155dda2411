"""The default method: overlapping spans and uncertain species are kept until one ranker has seen the whole document."""

from pathlib import Path

from indexer.lexicon import Lexicon
from normaliser.linking.learned.catalogue import Catalogue
from normaliser.linking.learned.linker import LearnedLinker, Rankers
from normaliser.stages import Method
from normaliser.tagging.learned import LearnedTagger


def load_method(lexicon: Lexicon, models: Path) -> Method:
    return Method(LearnedTagger.load(models), LearnedLinker(Catalogue(lexicon), Rankers.load(models)))
