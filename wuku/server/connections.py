"""Closing the connections that only take up room. Uvicorn times one out after an answer, but never before a request."""

import asyncio
import sys
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

MOST_CONNECTIONS = 1000
HEAD_SECONDS = 10
BODY_SECONDS = 60  # for a request's body to arrive, and for an answer to be taken

Peer = tuple[Any, ...]  # a client's host and port


class Connections:
    """Each connection that waits for its client has a deadline, which no trickle of bytes puts off.

    When there is no room, the one that has waited longest makes way, so waiting connections never keep a request out.
    """

    def __init__(self, most: int = MOST_CONNECTIONS) -> None:
        self._most = most
        self._open: dict[Peer, asyncio.Transport] = {}
        self._waiting: dict[Peer, asyncio.TimerHandle] = {}  # the longest first

    def opened(self, peer: Peer, transport: asyncio.Transport) -> None:
        self._open[peer] = transport
        self.wait(peer, HEAD_SECONDS)
        if len(self._open) > self._most:
            self.close(next(iter(self._waiting)))

    def wait(self, peer: Peer, seconds: float) -> None:
        self.serve(peer)
        if peer in self._open:
            self._waiting[peer] = asyncio.get_running_loop().call_later(seconds, self.close, peer)

    def serve(self, peer: Peer) -> None:
        """It is now the client that waits."""
        if deadline := self._waiting.pop(peer, None):
            deadline.cancel()

    def close(self, peer: Peer) -> None:
        self.serve(peer)
        if transport := self._open.pop(peer, None):
            transport.abort()

    def protocol(self) -> type[asyncio.Protocol]:
        """Uvicorn's HTTP protocol, telling this object of each connection."""
        connections = self

        class Watched(H11Protocol):
            def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
                super().connection_made(transport)
                self._peer = tuple(transport.get_extra_info("peername") or (id(self),))[:2]
                connections.opened(self._peer, transport)

            def connection_lost(self, exc: Exception | None) -> None:
                super().connection_lost(exc)
                connections.close(self._peer)

        return Watched


def make_room() -> int:
    """How many connections this process can hold, once it may open as many files as the system allows it."""
    if sys.platform == "win32":
        return MOST_CONNECTIONS
    import resource

    # Beside those that are held, a backlog's worth is accepted at once, and then closed.
    wanted = 4 * MOST_CONNECTIONS
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    soft_now, most = (wanted if limit == resource.RLIM_INFINITY else min(limit, wanted) for limit in (soft, hard))
    if soft_now < most:
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
    return most // 4
