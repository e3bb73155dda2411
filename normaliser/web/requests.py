"""What clients send. An option has the name of the command's flag, and an unknown one is refused."""

from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema, model_validator

from normaliser.documents import SECTIONS, Annotation, Document
from normaliser.formats.plain_text import text_document
from normaliser.web import limits


def _as_text(value: object) -> object:
    return str(value) if type(value) is int else value


Name = Annotated[str, Field(max_length=limits.NAME_CHARACTERS)]
NameOrNumber = Annotated[
    Name,
    BeforeValidator(_as_text),
    WithJsonSchema({"anyOf": [{"type": "string", "maxLength": limits.NAME_CHARACTERS}, {"type": "integer"}]}),
]
Section = Annotated[str, WithJsonSchema({"type": "string", "enum": list(SECTIONS)})]
Method = Annotated[Literal["learned", "kuo2011", "wang2008"] | None, Field(description="Default: the service's own.")]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class GivenMention(Strict):
    """A gene's span, in code points, with the end exclusive."""

    start: int = Field(ge=0)
    end: int = Field(ge=1)


class Text(Strict):
    text: str = Field(max_length=limits.CHARACTERS, examples=["Human IL-1 alpha activates ERK1/2."])
    id: NameOrNumber | None = Field(None, description="Default: the document's place in the request, from 1.")
    mentions: list[GivenMention] = Field([], description="The spans that `given_mentions` links.")

    @model_validator(mode="after")
    def _spans_are_in_text(self) -> Self:
        for span in self.mentions:
            if not span.start < span.end <= len(self.text):
                raise ValueError(f"{span.start} to {span.end} is no span of a text of {len(self.text)} characters")
        return self

    def document(self, number: int) -> Document:
        document = text_document(str(number) if self.id is None else self.id, self.text)
        return replace(document, annotations=tuple(Annotation(span.start, span.end, "Gene") for span in self.mentions))


class AnnotateOptions(Strict):
    species: NameOrNumber | None = Field(None, description="Give every gene this species: a name or a TaxID.")
    prefer_species: NameOrNumber | None = Field(None, description="Lean toward this species where the text allows.")
    min_confidence: float | None = Field(None, ge=0, le=1, description="Leave out less certain genes.")
    sections: list[Section] | None = Field(None, description="Read only these sections of an article.")
    allow: list[Name] = Field([], max_length=limits.NAMES, description="Names to tag always.")
    block: list[Name] = Field([], max_length=limits.NAMES, description="Names to tag never.")
    given_mentions: bool = Field(False, description="Link each document's `mentions`, and find no others.")
    include_text: bool = Field(False, description="Add `text` and `passages` to each record.")
    method: Method = None

    def choices(self) -> dict[str, Any]:
        """The arguments of `Normaliser.annotate_many`."""
        return self.model_dump(include=AnnotateOptions.model_fields.keys() - {"include_text", "method"})


class AnnotateRequest(AnnotateOptions, Text):
    pass


class AnnotateBatchRequest(AnnotateOptions):
    documents: list[Text] = Field(max_length=limits.DOCUMENTS)


class QueryOptions(Strict):
    species: NameOrNumber | None = Field(None, description="Default: human, or the species that spells the name so.")
    chromosome: NameOrNumber | None = Field(None, description="Prefer the genes on this chromosome.")
    top: int = Field(10, ge=1, le=1000, description="At most this many genes for a name.")
    explain: bool = Field(False, description="Add the tokens, the pattern and the hits.")
    method: Method = None

    def choices(self) -> dict[str, Any]:
        """The arguments of `Normaliser.query_many`."""
        return self.model_dump(include=QueryOptions.model_fields.keys() - {"method"})


class QueryRequest(QueryOptions):
    model_config = ConfigDict(strict=False)  # A URL holds only strings.

    name: Name = Field(description="A symbol, a name or an ID.", examples=["IL-1 alpha"])


class QueryBatchRequest(QueryOptions):
    names: list[NameOrNumber] = Field(max_length=limits.NAMES, examples=[["p53", "ERK2"]])
