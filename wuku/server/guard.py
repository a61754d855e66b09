"""What is refused before a request is parsed."""

import asyncio
from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wuku.server.connections import BODY_SECONDS, Connections
from wuku.server.schema import FILE_ROUTE, FILE_TYPE, MAX_BYTES, MAX_FILE_BYTES

MOST_FILE_BYTES = 10 * MAX_FILE_BYTES  # of all the files in hand
_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-cache"),
]


class Guard:
    """With `hosts`, only they and loopback may be addressed: else any site could point its own name at this server."""

    def __init__(self, app: ASGIApp, hosts: Collection[str] | None, connections: Connections) -> None:
        self._app, self._connections = app, connections
        self._hosts = None if hosts is None else {"localhost", *map(str.lower, hosts)}
        self._files: dict[int, bytearray] = {}  # by request

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            self._connections.wait(peer, BODY_SECONDS)
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        async def receive_again() -> Message:
            return {"type": "http.request", "body": unread.pop()} if unread else await receive()

        peer = tuple(scope.get("client") or ())
        self._connections.wait(peer, BODY_SECONDS + 1)  # after the 408
        try:
            unread = [await self._body(Request(scope, receive))]
            self._connections.serve(peer)
        except HTTPException as error:
            refusal = JSONResponse({"detail": error.detail}, error.status_code, error.headers)
            await refusal(scope, receive, send_with_headers)
        except ClientDisconnect:
            pass
        else:
            await self._app(scope, receive_again, send_with_headers)
        finally:
            self._files.pop(id(scope), None)

    def _is_ours(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return self._hosts is None or name in self._hosts or ip_address(name).is_loopback
        except ValueError:
            return self._hosts is None

    async def _body(self, request: Request) -> bytes:
        headers = request.headers
        if not self._is_ours(headers.get("host", "")):
            raise HTTPException(403, "this server does not answer to that name; see --allow-host")
        is_file = request.scope["path"] == FILE_ROUTE
        limit, media_type = (MAX_FILE_BYTES, FILE_TYPE) if is_file else (MAX_BYTES, "application/json")
        too_large = HTTPException(413, f"the request is over the limit of {limit:,} bytes; send less at a time")
        if int(headers.get("content-length", 0)) > limit:
            raise too_large
        # A page of another site cannot send these types unless CORS lets it, and none is let.
        if request.method == "POST" and not headers.get("content-type", "").lower().startswith(media_type):
            raise HTTPException(415, f"send the header Content-Type: {media_type}")
        body = bytearray()
        if is_file:
            self._files[id(request.scope)] = body
        try:
            async with asyncio.timeout(BODY_SECONDS):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > limit:
                        raise too_large
                    if is_file and sum(map(len, self._files.values())) > MOST_FILE_BYTES:
                        raise HTTPException(503, "too many files are in hand; try again shortly", {"Retry-After": "1"})
        except TimeoutError as error:
            raise HTTPException(408, f"the request did not arrive within {BODY_SECONDS} seconds") from error
        return bytes(body)
