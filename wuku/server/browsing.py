"""The routes that read a knowledge base. Each is one call of its Python API."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Path, Query, Response

from wuku.errors import WukuError
from wuku.knowledge import KnowledgeBase, UnknownName
from wuku.server.schema import Name, Problem

MAX_THINGS = 100_000
_MOST_TERMS = 30

_Evidence = Annotated[int | None, Query(ge=0, le=10**6, description="The most pieces of evidence for each value.")]
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    400: {"model": Problem, "description": "A condition or an attribute cannot be understood"},
    404: {"model": Problem, "description": "No thing has that name; `suggestions` lists similar ones"},
}


def _answer(call: Callable[[], Any]) -> Response:
    try:
        status, content = 200, call()
    except UnknownName as error:
        status, content = 404, {"detail": str(error), "suggestions": error.suggestions}
    except WukuError as error:
        status, content = 400, {"detail": str(error)}
    return Response(orjson.dumps(content), status, media_type="application/json")


def browsing_routes(kb: KnowledgeBase) -> APIRouter:
    """They are not async, so FastAPI runs them in threads, and a slow question holds up no other."""
    routes = APIRouter(prefix="/kb", responses=_PROBLEMS)

    @routes.get("/summary")
    def summary() -> Response:
        """How many things, documents and values there are, and the attributes in use."""
        return _answer(kb.summary)

    @routes.get("/search")
    def search(q: Name, limit: Annotated[int, Query(ge=1, le=1000)] = 20) -> Response:
        """The things with this name, then those whose names contain it; failing both, those with similar names."""
        return _answer(lambda: {"things": kb.search(q, limit)})

    @routes.get("/show")
    def show(name: Name, evidence: _Evidence = None) -> Response:
        """All that is known of the thing with this name, as `wuku show --json` gives it."""
        return _answer(lambda: kb.show(name, evidence))

    @routes.get("/things/{id}")
    def thing(id: Annotated[int, Path(ge=0, lt=2**63)], evidence: _Evidence = None) -> Response:
        """The same for the thing with this id."""
        return _answer(lambda: kb.show(id, evidence))

    @routes.get("/find")
    def find(
        where: Annotated[list[Name], Query(max_length=_MOST_TERMS, default_factory=list, description="A condition.")],
        column: Annotated[list[Name], Query(max_length=_MOST_TERMS, default_factory=list, description="To show too.")],
        by: Annotated[Name | None, Query(description="The attribute to group by.")] = None,
        variants: Annotated[bool, Query(description="Let a name stand for its variants too.")] = False,
        limit: Annotated[int, Query(ge=0, le=MAX_THINGS)] = 100,
        offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    ) -> Response:
        """The things that meet every condition, as `wuku find --json` gives them."""
        question = partial(kb.find, *where, by=by, columns=column, variants=variants, limit=limit, offset=offset)
        return _answer(lambda: question().to_json())

    return routes
