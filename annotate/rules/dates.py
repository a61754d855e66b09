"""Dates. A date takes the label of the first event that it dates; the infobox settles the ones with no cue."""

from collections.abc import Iterator, Sequence

from annotate.annotation import InfoboxPair
from annotate.cues import Meaning, Siblings
from annotate.rules.interface import Domain, Passage, Proposal, Settled
from wuku.text.sentences import clause_end
from wuku.values.dates import Period

_NEAR = 16  # characters, not counting names


def confirming(pairs: Sequence[InfoboxPair], period: Period | None, precision: int = 0) -> list[InfoboxPair]:
    """The infobox dates that agree with a period, where both are stated to this precision."""
    return [
        pair
        for pair in pairs
        if period
        and any(item.agrees(period) and min(item.precision, period.precision) >= precision for item in pair.items)
    ]


class DateRule:
    def __init__(self, domain: Domain, siblings: Siblings) -> None:
        self._siblings = Siblings(domain.table, siblings.rows, [cue for cue in domain.learned if cue.side == "after"])
        self._dates = domain.values.dates

    def propose(self, passage: Passage, settled: Settled) -> Iterator[Proposal]:
        text, dated = passage.text, passage.pairs_of(self._siblings.rows)
        dates = [date for date in self._dates.find(text) if settled.is_free(*date[:2])]
        limits = [start for start, _, _ in dates[1:]] + [len(text)]
        for (start, end, period), limit in zip(dates, limits, strict=False):
            cues, barred = self._meaning(text, start, end, limit, settled.taken)
            if cues:
                rows, pairs = [cue.attribute for cue in cues], confirming(dated, period)
                sure = cues[0].distance <= _NEAR or any(pair.attribute in rows for pair in pairs)
                yield Proposal(start, end, rows, "", pairs, cues, sure)
                continue
            open_pairs = [pair for pair in dated if pair.attribute not in barred]
            exact = confirming(open_pairs, period, precision=2)
            pairs = exact or confirming(open_pairs, period, precision=1)
            rows = list(dict.fromkeys(pair.attribute for pair in pairs))
            yield Proposal(start, end, rows, "" if rows else "date of another event", pairs, sure=bool(exact))

    def _meaning(self, text: str, start: int, end: int, limit: int, taken: bytearray) -> Meaning:
        before = self._siblings.ending_at(text, start - (text[start - 1 : start] in (":", "为", " ")))
        if before.cues:
            return before
        stop = clause_end(text, end)
        if stop - end <= 2 and text[stop : stop + 1] == ",":  # 1972年，…: the event is in the next clause
            stop = clause_end(text, stop + 1)
        barred = frozenset() if text[end : end + 1] == "才" else before.barred  # 直到1995年才… is when it began
        return self._siblings.following(text, end, min(stop, limit), taken, barred)
