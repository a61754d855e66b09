"""The API's requests and answers, from which its OpenAPI description is made."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictInt

from wuku.records import Document

MAX_BYTES = 2_000_000  # enough for the most characters, however JSON escapes them
MAX_FILE_BYTES = 30_000_000
MAX_CHARACTERS = 100_000
MAX_TEXTS = 1000
FILE_ROUTE, FILE_TYPE = "/extract-file", "application/octet-stream"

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


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid")

    min_confidence: float | None = Field(
        None, ge=0, le=1, description="Leave out what is below it. By default, the model's own floor."
    )


class FileQuestion(Options):
    name: str = Field(max_length=255, description="The file's name, whose ending tells its format.")
    title: Name | None = Field(None, description="What the file is about, in place of its own title.")


class Question(Options):
    texts: list[Annotated[Text, BeforeValidator(_as_object, json_schema_input_type=Text | str)]] = Field(
        description=f"At most {MAX_TEXTS:,} texts, of {MAX_CHARACTERS:,} characters in all.", fail_fast=True
    )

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
    qualifier: str | None = Field(None, description="The word that bounds or rounds the value, such as 约 or 以上.")


class LinkSchema(BaseModel):
    """A relation that a name stands in. On the name of a missile: 搭载, with the aircraft that carries it."""

    relation: str
    thing: int
    subject: str | None = None
    confidence: float | None = None


class SpanSchema(Finding):
    label: str
    thing: int | None = Field(None, description="The number of the thing that it names or belongs to; 0 is the title.")
    links: list[LinkSchema] = []


class FactSchema(Finding):
    """A relation's `text` is a name as it is written, and its `value` the fullest name of that thing."""

    model_config = ConfigDict(extra="allow")  # a file's url, date and other columns

    attribute: str
    document: str | int
    title: str | None = None
    page: int | None = Field(None, description="Of a PDF, from 1.")
    sentence: str
    sentence_start: int


class DocumentSchema(BaseModel):
    model_config = ConfigDict(extra="allow")

    id: str | int
    title: str | None
    text: str
    spans: list[SpanSchema]
    facts: list[FactSchema] = Field(
        description="Each fact once. From an entity recogniser: each entity, with no subject."
    )


class Answer(BaseModel):
    documents: list[DocumentSchema]
    notes: list[str] = Field([], description="What was left out of a file, such as its scanned pages.")


class Label(BaseModel):
    name: str
    english: str
    is_name: bool = Field(default=False, description="Whether its spans name things, and so state no fact themselves.")


class Description(BaseModel):
    finds_facts: bool = Field(description="False for an entity recogniser.")
    labels: list[Label]
    relations: list[Label]
    min_confidence: float = Field(description="The floor that applies where a request gives none.")
    has_kb: bool = Field(description="Whether a knowledge base is served too, at /kb.")
    max_characters: int = MAX_CHARACTERS
    max_texts: int = MAX_TEXTS
    max_file_bytes: int = MAX_FILE_BYTES


class Problem(BaseModel):
    detail: str
