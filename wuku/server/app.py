"""The application: its pages, its routes, and how it answers a fault."""

from collections.abc import Collection
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse

from wuku.extraction.extractor import Extractor
from wuku.server.connections import Connections
from wuku.server.extracting import extraction_routes
from wuku.server.guard import Guard

if TYPE_CHECKING:
    from wuku.knowledge import KnowledgeBase

# Never guessed: on Windows the guess comes from the registry, which often calls a script text/plain.
_MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FILES = {file.name: file for file in Path(__file__).with_name("page").iterdir() if file.suffix in _MEDIA_TYPES}


def create_app(
    extractor: Extractor,
    hosts: Collection[str] | None = (),
    connections: Connections | None = None,
    kb: "KnowledgeBase | None" = None,
) -> FastAPI:
    """`hosts` are the names that the server answers to beside loopback's; None stands for all."""
    # FastAPI's own pages of docs load their scripts from other sites.
    app = FastAPI(title="wuku", version=version("wuku"), docs_url=None, redoc_url=None)
    app.add_middleware(Guard, hosts=hosts, connections=connections or Connections())
    app.exception_handler(RequestValidationError)(_name_the_fault)

    @app.api_route("/page/{name}", methods=["GET", "HEAD"], include_in_schema=False)
    async def page_file(name: str) -> FileResponse:
        if name not in _FILES:
            raise HTTPException(404)
        return FileResponse(_FILES[name], media_type=_MEDIA_TYPES[_FILES[name].suffix])

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return await page_file("index.html")

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the model is loaded, however busy it is."""
        return {"status": "ok"}

    app.include_router(extraction_routes(extractor, has_kb=kb is not None))
    if kb is not None:
        from wuku.server.browsing import browsing_routes

        @app.get("/kb", include_in_schema=False)
        async def kb_page() -> FileResponse:
            return await page_file("kb.html")

        app.include_router(browsing_routes(kb))
    return app


async def _name_the_fault(_: Request, error: RequestValidationError) -> Response:
    """FastAPI's own answer repeats the input, which may be huge, or impossible to encode."""
    fault = error.errors()[0]
    place = ".".join(map(str, fault["loc"]))[:100].encode(errors="replace").decode()
    return JSONResponse({"detail": f"{place}: {fault['msg']}"}, 422)
