"""When a host may be asked again, and when it has to be left alone."""

import asyncio
import time
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz

from protego import Protego

from crawler.outcomes import Miss


@dataclass
class Host:
    robots: Protego | None = None
    robots_lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    crawl_delay: float = 0.0
    misses_in_a_row: int = 0
    given_up: Miss | None = None
    _next_turn: float = 0.0

    def pause(self, seconds: float) -> None:
        """Hold back every request to this host, not only the one that was turned away."""
        self._next_turn = max(self._next_turn, time.monotonic() + seconds)

    async def wait_turn(self) -> None:
        while (remaining := self._next_turn - time.monotonic()) > 0:
            await asyncio.sleep(remaining)
        self.pause(self.crawl_delay)


def retry_after_seconds(header: bytes | None) -> float:
    """Read Retry-After, which holds seconds or a date. A missing or unreadable one asks for no wait."""
    text = (header or b"").decode("ascii", "replace").strip()
    if text.isdigit():
        return float(text)
    date = parsedate_tz(text)
    return max(0.0, mktime_tz(date) - time.time()) if date else 0.0
