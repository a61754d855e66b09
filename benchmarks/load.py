"""Load on `wuku serve`: errors, throughput, latency and the server's memory over time.

python benchmarks/load.py MODEL [--clients 32] [--seconds 60] [--entries FILE]
"""

import asyncio
import itertools
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import httpx
import numpy as np
import psutil

from wuku.io.jsonl import read_entries

SAMPLE = Path(__file__).parents[1] / "examples" / "sample.jsonl"
PERIODS = 6


class Call(NamedTuple):
    seconds: float
    characters: int
    succeeded: bool


async def keep_asking(url: str, texts: Iterator[str], calls: list[Call], until: float) -> None:
    async with httpx.AsyncClient(base_url=url, timeout=60, verify=False, trust_env=False) as client:
        while (started := time.perf_counter()) < until:
            text = next(texts)
            try:
                response = await client.post("/extract", json={"texts": [text]})
                succeeded = response.is_success and response.json()["documents"][0]["text"] == text
            except httpx.HTTPError:
                succeeded = False
            calls.append(Call(time.perf_counter() - started, len(text), succeeded))


def report(name: str, calls: list[Call], seconds: float, server: psutil.Process) -> None:
    good = [call for call in calls if call.succeeded]
    median, slow = np.percentile([1000 * call.seconds for call in good] or [np.nan], [50, 99])
    rates = f"{len(good) / seconds:.1f} | {sum(call.characters for call in good) / seconds:,.0f}"
    megabytes = server.memory_info().rss / 1e6
    print(f"| {name} | {len(calls) - len(good)} | {rates} | {median:.0f} | {slow:.0f} | {megabytes:.0f} |", flush=True)


async def load(server: psutil.Process, url: str, texts: Iterator[str], clients: int, seconds: float) -> list[Call]:
    calls: list[Call] = []
    started = time.perf_counter()
    asking = asyncio.gather(*(keep_asking(url, texts, calls, started + seconds) for _ in range(clients)))
    print("| seconds | errors | requests/s | characters/s | median ms | 99% ms | MB |\n" + "|---" * 7 + "|")
    for period in range(1, PERIODS + 1):
        seen, begun = len(calls), time.perf_counter()
        await asyncio.sleep(started + seconds * period / PERIODS - begun)
        report(f"{time.perf_counter() - started:.0f}", calls[seen:], time.perf_counter() - begun, server)
    await asking
    report("all", calls, time.perf_counter() - started, server)
    return calls


@click.command()
@click.argument("model")
@click.option("--clients", default=32)
@click.option("--seconds", default=60.0)
@click.option("--entries", type=Path, default=SAMPLE, help="Each request holds the text of one of them.")
def main(model: str, clients: int, seconds: float, entries: Path) -> None:
    texts = itertools.cycle([entry.text for entry in read_entries(entries) if entry.text])
    with psutil.Popen(["wuku", "serve", model, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        if not (greeting := server.stdout.readline()):
            raise SystemExit("the server did not start")
        try:
            calls = asyncio.run(load(server, greeting.split()[2], texts, clients, seconds))
        finally:
            server.terminate()
    if not all(call.succeeded for call in calls):
        raise SystemExit("some requests failed")


if __name__ == "__main__":
    main()
