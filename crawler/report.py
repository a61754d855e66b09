"""Telling the user how a crawl is going, and how it ended."""

import re
import sys
import time
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from crawler.outcomes import Outcome
from crawler.state import Result
from wuku.errors import WukuWarning
from wuku.io.sheets import write_rows

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_ROUTES = {
    "wikipedia": "scrapy crawl wikipedia     Chinese Wikipedia, which is openly licensed",
    "import": "crawler import PATH...     pages saved from a browser, Wikipedia's XML dumps, published tables",
}


def say(message: str) -> None:
    """Names and details come from sites, which must not get to drive the terminal."""
    print(_CONTROLS.sub("\ufffd", message), file=sys.stderr, flush=True)


@contextmanager
def showing_notes() -> Iterator[None]:
    """Print what the readers say of a list as plain notes, where Scrapy would log it with a line of source code."""
    with warnings.catch_warnings():
        log = warnings.showwarning

        def show(message: Warning | str, category: type[Warning], *place: Any, **rest: Any) -> None:
            if issubclass(category, WukuWarning):
                say(f"Note: {message}")
            else:
                log(message, category, *place, **rest)

        warnings.showwarning = show
        yield


class Report:
    """The results of this run's names, those that earlier runs finished included."""

    def __init__(self, spider: str, interval: float) -> None:
        self.results: dict[str, Result] = {}
        self.expected: set[str] = set()
        self.new_entries = 0
        self._spider = spider
        self._interval = interval
        self._last_shown = time.monotonic()

    @property
    def counts(self) -> Counter[Outcome]:
        return Counter(result.outcome for result in self.results.values())

    @property
    def unfinished(self) -> bool:
        return len(self.results) < len(self.expected)

    def add(self, result: Result) -> None:
        self.results[result.name] = result
        self.expected.add(result.name)
        if time.monotonic() - self._last_shown >= self._interval:
            self._last_shown = time.monotonic()
            say(self._tally())

    def finish(self, entries: Path, outcomes: Path) -> None:
        rows: list[tuple[str, ...]] = [result[:4] for result in self.results.values()]
        rows += [(name, "not tried", "", "") for name in sorted(self.expected - self.results.keys())]
        write_rows(outcomes, ("name", "outcome", "detail", "entry"), rows)
        say(self._tally())
        examples = {result.outcome: result for result in reversed(self.results.values())}
        for outcome in (Outcome.BLOCKED, Outcome.UNPARSED, Outcome.FAILED):
            if outcome in examples:
                say(f"  first {outcome}: {examples[outcome].name}: {examples[outcome].detail}")
        say(f"Added {self.new_entries:,} entries to {entries}. Each name's outcome is in {outcomes}.")
        if self.unfinished or examples.keys() & {Outcome.BLOCKED, Outcome.FAILED}:
            say("The same command carries on, and tries blocked and failed names again.")

    def explain_failure(self, reasons: list[str]) -> None:
        say("\n".join([*reasons, "Other routes to a corpus:"]))
        say("\n".join(f"  {route}" for name, route in _ROUTES.items() if name != self._spider))

    def _tally(self) -> str:
        counts = self.counts
        outcomes = ", ".join(f"{counts[outcome]:,} {outcome}" for outcome in Outcome)
        return f"{self._spider}: {len(self.results):,} of {len(self.expected):,} names: {outcomes}"
