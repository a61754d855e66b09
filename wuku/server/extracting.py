"""The routes that run the model."""

import asyncio
from collections.abc import Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Annotated, Any

import orjson
from fastapi import APIRouter, HTTPException, Query, Request, Response

from wuku.errors import WukuError, collecting_notes
from wuku.extraction.extractor import Extractor
from wuku.io.inputs import read_upload
from wuku.records import Document
from wuku.server.batching import Batcher, BusyError
from wuku.server.schema import (
    FILE_ROUTE,
    FILE_TYPE,
    MAX_CHARACTERS,
    MAX_TEXTS,
    Answer,
    Description,
    FileQuestion,
    Label,
    Options,
    Problem,
    Question,
)
from wuku.values.types import RELATION, type_of

_PROBLEMS: dict[int | str, dict[str, Any]] = {
    413: {"model": Problem, "description": "Over a limit on size"},
    422: {"model": Problem, "description": "Not a valid request"},
    503: {"model": Problem, "description": "The queue is full; see Retry-After"},
}
_FILE_BODY = {"requestBody": {"content": {FILE_TYPE: {"schema": {"type": "string", "format": "binary"}}}}}


def extraction_routes(extractor: Extractor, has_kb: bool) -> APIRouter:
    routes = APIRouter()
    batcher = Batcher(extractor.extract)
    file_reader = ThreadPoolExecutor(1)  # files wait for each other, and leave the cores to the model

    async def answer(documents: list[Document], options: Options, notes: Sequence[str] = ()) -> bytes:
        if len(documents) > MAX_TEXTS or sum(len(document.text) for document in documents) > MAX_CHARACTERS:
            raise HTTPException(413, f"a request may hold {MAX_TEXTS:,} texts, of {MAX_CHARACTERS:,} characters in all")
        try:
            extracted = await batcher.read(documents, options.min_confidence)
        except BusyError as error:
            raise HTTPException(503, "the queue is full; try again shortly", {"Retry-After": "1"}) from error
        return await asyncio.to_thread(_to_json, extracted, notes)

    async def answer_file(content: bytes, question: FileQuestion) -> bytes:
        try:
            documents, notes = await asyncio.wrap_future(file_reader.submit(_read_file, question.name, content))
        except WukuError as error:
            raise HTTPException(422, str(error)) from error
        return await answer([replace(item, title=question.title or item.title) for item in documents], question, notes)

    @routes.get("/model")
    async def model() -> Description:
        """What the model finds, and the limits on a request."""
        rows = [extractor.table.by_name[name] for name in extractor.labels]
        return Description(
            finds_facts=extractor.finds_facts,
            labels=[Label(name=row.name, english=row.english, is_name=type_of(row).is_subject) for row in rows],
            relations=[Label(name=row.name, english=row.english) for row in RELATION.attributes(extractor.table)],
            min_confidence=extractor.min_confidence,
            has_kb=has_kb,
        )

    @routes.post("/extract", response_model=Answer, responses=_PROBLEMS)
    async def extract(question: Question, request: Request) -> Response:
        """The spans and facts of each text, in the order given."""
        return await _unless_client_leaves(request, answer(question.documents(), question))

    @routes.post(FILE_ROUTE, response_model=Answer, responses=_PROBLEMS, openapi_extra=_FILE_BODY)
    async def extract_file(question: Annotated[FileQuestion, Query()], request: Request) -> Response:
        """The same for a file, such as Word, PDF or saved HTML. The body is the file's bytes."""
        return await _unless_client_leaves(request, answer_file(await request.body(), question))

    return routes


def _read_file(name: str, content: bytes) -> tuple[list[Document], list[str]]:
    with collecting_notes() as notes:
        return read_upload(name, content), [f"{source}: {message}" for source, message in notes]


def _to_json(documents: list[Document], notes: Sequence[str]) -> bytes:
    found = [item.to_json() | {"facts": [fact.to_json() for fact in item.facts]} for item in documents]
    return orjson.dumps({"documents": found} | ({"notes": notes} if notes else {}), default=str)


async def _unless_client_leaves(request: Request, work: Coroutine[Any, Any, bytes]) -> Response:
    working = asyncio.create_task(work)
    leaving = asyncio.ensure_future(request.receive())  # after the body, only a disconnection can come
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        return Response(working.result(), media_type="application/json") if working.done() else Response(None, 499)
    finally:
        working.cancel()
        leaving.cancel()
