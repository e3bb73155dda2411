"""The shapes of the replies, for the OpenAPI document. The records themselves are made by `to_dict`."""

from typing import Any, Literal, get_type_hints

from pydantic import BaseModel, create_model

from normaliser import documents, results
from normaliser.lookup import answers, records
from species import mentions


def _shape(kind: type, **changed: Any) -> Any:
    """A tuple or data class as the JSON object that it becomes, so that its fields are listed in one place."""
    fields = {name: (hint, ...) for name, hint in get_type_hints(kind).items()}
    fields |= {name: hint if isinstance(hint, tuple) else (hint, ...) for name, hint in changed.items()}
    return create_model(kind.__name__, __doc__=kind.__doc__, **fields)  # type: ignore[call-overload]


def _list_of(kind: type, **changed: Any) -> Any:
    return list[_shape(kind, **changed)]  # type: ignore[misc]


Matches = _list_of(results.GeneMatch)
Record = create_model(
    "Record",
    __doc__="What `genepin annotate --format jsonl` writes for a document. Offsets count code points.",
    id=(str, ...),
    metadata=(dict[str, str], ...),
    mentions=(
        _list_of(
            results.Mention,
            genes=Matches,
            alternatives=Matches,
            members=Matches,
            species_evidence=_list_of(results.SpeciesEvidence),
            variants=_list_of(results.Variant),
        ),
        ...,
    ),
    species=(_list_of(mentions.SpeciesMention), ...),
    genes=(_list_of(results.RankedGene), ...),
    text=(str, None),
    passages=(_list_of(documents.Passage), None),
)
Answer = _shape(
    answers.Answer,
    genes=_list_of(answers.Candidate),
    explanation=(_shape(answers.Explanation, hits=_list_of(results.Hit)), None),
)
Gene = _shape(records.GeneRecord, names=_list_of(records.GeneName), orthologs=_list_of(records.RelatedGene))
Records = create_model("Records", results=(list[Record], ...))  # type: ignore[valid-type]
Answers = create_model("Answers", results=(list[Answer], ...))  # type: ignore[valid-type]


class Health(BaseModel):
    status: Literal["ok"]
    version: str


class Error(BaseModel):
    error: str
