"""What became of the records of one run."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from normaliser.documents import Document
from normaliser.formats.records import Deletion, Failure, Record


@dataclass
class Tally:
    """Stands between the readers and the pipeline, which takes only documents."""

    on_failure: Callable[[Failure], object]
    documents: int = 0
    given_genes: int = 0
    failures: int = 0
    deletions: list[Deletion] = field(default_factory=list)

    def sift(self, records: Iterable[Record]) -> Iterator[Document]:
        for record in records:
            if isinstance(record, Document):
                self.documents += 1
                self.given_genes += sum(annotation.is_gene for annotation in record.annotations)
                yield record
            elif isinstance(record, Deletion):
                self.deletions.append(record)
            else:
                self.failures += 1
                self.on_failure(record)
