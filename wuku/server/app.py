"""The routes."""

import asyncio
from collections.abc import Collection
from importlib.metadata import version
from pathlib import Path
from typing import Any

import orjson
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from wuku.extraction.extractor import Extractor
from wuku.records import Document
from wuku.server.batching import Batcher, BusyError
from wuku.server.connections import Connections
from wuku.server.guard import Guard
from wuku.server.schema import MAX_CHARACTERS, MAX_TEXTS, Answer, Description, Label, Problem, Question

_PAGE = Path(__file__).with_name("page")
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    413: {"model": Problem, "description": "Over a limit on size"},
    422: {"model": Problem, "description": "Not a valid request"},
    503: {"model": Problem, "description": "The queue is full; see Retry-After"},
}


def create_app(
    extractor: Extractor, hosts: Collection[str] | None = (), connections: Connections | None = None
) -> FastAPI:
    """`hosts` are the names that the server answers to beside loopback's; None stands for all."""

    def read(documents: list[Document], min_confidence: float) -> list[bytes]:
        return [
            orjson.dumps(document.to_json() | {"facts": [fact._asdict() for fact in extractor.facts(document)]})
            for document in extractor.extract(documents, min_confidence)
        ]

    batcher = Batcher(read)
    # FastAPI's own pages of docs load their scripts from other sites.
    app = FastAPI(title="wuku", version=version("wuku"), docs_url=None, redoc_url=None)
    app.add_middleware(Guard, hosts=hosts, connections=connections or Connections())
    app.exception_handler(RequestValidationError)(_name_the_fault)
    app.mount("/page", StaticFiles(directory=_PAGE))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_PAGE / "index.html")

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the model is loaded, however busy it is."""
        return {"status": "ok"}

    @app.get("/model")
    async def model() -> Description:
        """What the model finds, and the limits on a request."""
        labels = [Label(name=name, english=extractor.table.by_name[name].english) for name in extractor.labels]
        return Description(finds_facts=extractor.finds_facts, labels=labels)

    @app.post("/extract", response_model=Answer, responses=_PROBLEMS)
    async def extract(question: Question, request: Request) -> Response:
        """The spans and facts of each text, in the order given."""
        if len(question.texts) > MAX_TEXTS or sum(len(item.text) for item in question.texts) > MAX_CHARACTERS:
            raise HTTPException(413, f"a request may hold {MAX_TEXTS:,} texts, of {MAX_CHARACTERS:,} characters in all")
        reading = asyncio.create_task(batcher.read(question.documents(), question.min_confidence))
        leaving = asyncio.ensure_future(request.receive())  # after the body, only a disconnection can come
        try:
            await asyncio.wait([reading, leaving], return_when=asyncio.FIRST_COMPLETED)
            if not reading.done():
                return Response(status_code=499)
            return Response(b'{"documents":[%b]}' % b",".join(reading.result()), media_type="application/json")
        except BusyError as error:
            raise HTTPException(503, "the queue is full; try again shortly", {"Retry-After": "1"}) from error
        finally:
            reading.cancel()
            leaving.cancel()

    return app


async def _name_the_fault(_: Request, error: RequestValidationError) -> Response:
    """FastAPI's own answer repeats the input, which may be huge, or impossible to encode."""
    fault = error.errors()[0]
    place = ".".join(map(str, fault["loc"]))[:100].encode(errors="replace").decode()
    return JSONResponse({"detail": f"{place}: {fault['msg']}"}, 422)
