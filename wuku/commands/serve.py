"""wuku serve"""

from contextlib import suppress
from pathlib import Path

import click

import wuku
from wuku.commands.cli import PATH, device_option, read_all_option
from wuku.errors import needing_extra


@click.command()
@click.argument("model", type=PATH, required=False)
@click.option("--kb", type=PATH, help="A knowledge base to browse too, as `wuku merge` writes it.")
@click.option("--host", default="127.0.0.1", help="The address to listen on. There is no log-in: see docs/serving.md.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 takes any free port.")
@click.option("--allow-host", "names", metavar="NAME", multiple=True, help="Answer to loopback's names and this one.")
@read_all_option
@device_option
def serve(
    model: Path | None,
    kb: Path | None,
    host: str,
    port: int,
    names: tuple[str, ...],
    read_all: bool,
    device: str | None,
) -> None:
    """Serve MODEL as a web page and a JSON API. By default it is the folder `model`, or else the bundled model."""
    with needing_extra("server"):
        from wuku.server.listening import is_loopback, listen, server_for, url_of

    store = None
    if kb:
        from wuku.knowledge import KnowledgeBase

        store = KnowledgeBase(kb)
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        hosts = (host, *names) if names or is_loopback(listener) else None
        server = server_for(wuku.load(model, device, read_all), hosts, store)
        click.echo(f"Serving at {url_of(listener)} (Ctrl-C stops it)")
        if kb:
            click.echo(f"The knowledge base is at {url_of(listener)}/kb")
        server.run([listener])
