"""The socket, and the HTTP server on it."""

import socket
from collections.abc import Collection
from ipaddress import ip_address
from typing import TYPE_CHECKING

import uvicorn

from wuku.errors import WukuError
from wuku.extraction.extractor import Extractor
from wuku.server.app import create_app
from wuku.server.connections import MOST_CONNECTIONS, Connections, make_room

if TYPE_CHECKING:
    from wuku.knowledge import KnowledgeBase


def listen(host: str, port: int) -> socket.socket:
    try:
        # IPv4 first, since that is what most clients try for localhost.
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        listener = socket.create_server(address, family=family, backlog=MOST_CONNECTIONS)
    except (OSError, UnicodeError) as error:
        reason = str(error).partition(" (while")[0]
        raise WukuError(f"cannot listen on {host}, port {port}: {reason}; choose another --host or --port") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio sets it only on sockets that it makes
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def is_loopback(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def server_for(
    extractor: Extractor, hosts: Collection[str] | None, kb: "KnowledgeBase | None" = None
) -> uvicorn.Server:
    room = make_room()
    connections = Connections(room)
    config = uvicorn.Config(
        create_app(extractor, hosts, connections, kb),
        http=connections.protocol(),
        backlog=room,
        proxy_headers=False,  # or a header could change the address by which a connection is known
        timeout_graceful_shutdown=10,
        log_level="warning",
        ws="none",
    )
    return uvicorn.Server(config)
