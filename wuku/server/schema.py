"""The API's requests and answers, from which its OpenAPI description is made."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictInt

from wuku.records import Document

MAX_BYTES = 2_000_000  # enough for the most characters, however JSON escapes them
MAX_CHARACTERS = 100_000
MAX_TEXTS = 1000

Name = Annotated[str, Field(max_length=200)]
Value = str | int | float | list[int | float] | None


class Text(BaseModel):
    text: str = Field(min_length=0)  # any constraint makes pydantic refuse half of a surrogate pair
    title: Name | None = Field(None, description="What the text is about, if it does not say so itself.")
    id: Name | Annotated[StrictInt, Field(gt=-(2**63), lt=2**63)] | None = Field(
        None, description="By default its place in the request, from 1."
    )


def _as_object(text: Any) -> Any:
    return {"text": text} if isinstance(text, str) else text


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    texts: list[Annotated[Text, BeforeValidator(_as_object, json_schema_input_type=Text | str)]] = Field(
        description=f"At most {MAX_TEXTS:,} texts, of {MAX_CHARACTERS:,} characters in all.", fail_fast=True
    )
    min_confidence: float = Field(0, ge=0, le=1, description="Leave out the spans below it.")

    def documents(self) -> list[Document]:
        return [
            Document(str(number) if item.id is None else item.id, item.title, item.text)
            for number, item in enumerate(self.texts, 1)
        ]


class Finding(BaseModel):
    """Offsets count code points of the document's text, not UTF-16 units. `end` is exclusive."""

    subject: str | None
    text: str
    start: int
    end: int
    confidence: float
    value: Value = Field(None, description="Normalised: a string, a number, or a [low, high] range.")
    unit: str | None = None


class Span(Finding):
    label: str


class Fact(Finding):
    attribute: str
    document: str | int
    sentence: str
    sentence_start: int


class Reading(BaseModel):
    id: str | int
    title: str | None
    text: str
    spans: list[Span]
    facts: list[Fact] = Field(description="Each fact once. From an entity recogniser: each entity, with no subject.")


class Answer(BaseModel):
    documents: list[Reading]


class Label(BaseModel):
    name: str
    english: str


class Description(BaseModel):
    finds_facts: bool = Field(description="False for an entity recogniser.")
    labels: list[Label]
    max_characters: int = MAX_CHARACTERS
    max_texts: int = MAX_TEXTS


class Problem(BaseModel):
    detail: str
