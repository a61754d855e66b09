"""Dates. A date takes the label of the first event that it dates; the infobox settles the ones with no cue."""

from collections.abc import Sequence

from annotate.annotation import Annotation, InfoboxPair
from annotate.cues import Cue, LearnedCue, clause_end, cues_for
from wuku.table import Table
from wuku.text.phrases import Phrases, phrase_set
from wuku.values.dates import Period

FoundDate = tuple[int, int, Period | None]
_NEAR = 16  # characters, not counting names


def confirming_facts(annotation: Annotation, period: Period | None, precision: int = 0) -> list[InfoboxPair]:
    """The infobox dates that agree with a period, where both are stated to this precision."""
    return [
        fact
        for fact in annotation.facts_of("date")
        if period
        and any(item.agrees(period) and min(item.precision, period.precision) >= precision for item in fact.items)
    ]


class DateRule:
    def __init__(self, table: Table, learned: Sequence[LearnedCue]) -> None:
        attributes = table.of_type("date")
        self._before = Phrases({word: Cue(word, row) for row in attributes for word in row.before})
        self._exceptions = {row: phrase_set(table.words_for("not before", row)) for row in attributes}
        self._after = cues_for(table, attributes, "after", learned)
        self._not_cues = set(table.words_for("not a cue"))

    def apply(self, annotation: Annotation, dates: list[FoundDate]) -> None:
        dates = [date for date in dates if annotation.is_free(*date[:2])]
        limits = [start for start, _, _ in dates[1:]] + [len(annotation.text)]
        for (start, end, period), limit in zip(dates, limits, strict=False):
            cue, is_near = self._cue(annotation, start, end, limit)
            agreeing = confirming_facts(annotation, period)
            exact = confirming_facts(annotation, period, precision=2)
            if (
                cue
                and cue.attribute
                and self._exceptions[cue.attribute].ending_at(annotation.text, start)
                and annotation.text[end : end + 1] != "才"
            ):
                cue = cue._replace(attribute=None)  # 到1995年共生产… dates a count, not the start of production
            if cue and cue.attribute:
                confirmed = next((fact for fact in agreeing if fact.attribute is cue.attribute), None)
                if confirmed or is_near:
                    annotation.label(start, end, cue.attribute, f"{confirmed}, {cue}" if confirmed else cue)
                else:
                    annotation.doubt(start, end, cue.attribute)
            elif not cue and len({fact.attribute for fact in exact}) == 1:
                annotation.label(start, end, exact[0].attribute, exact[0])
            elif not cue and (same_year := confirming_facts(annotation, period, precision=1)):
                annotation.doubt(start, end, *(fact.attribute for fact in same_year))
            else:
                annotation.reject("date of another event")
            annotation.reserve(start, end, "date")

    def _cue(self, annotation: Annotation, start: int, end: int, limit: int) -> tuple[Cue | None, bool]:
        """The cue of a date, and whether it is near enough to be trusted without the infobox."""
        text = annotation.text
        if word := self._before.ending_at(text, start - (text[start - 1 : start] in (":", "为"))):
            return self._before[word], True
        stop = clause_end(text, end)
        if stop - end <= 2 and text[stop : stop + 1] == ",":  # 1972年，…: the event is in the next clause
            stop = clause_end(text, stop + 1)
        for first, last in self._after.spans(text[end : min(stop, limit)]):
            word = text[end + first : end + last]
            if annotation.is_free(end + first, end + last) and word not in self._not_cues:
                return self._after[word], annotation.taken.count(0, end, end + first) <= _NEAR
        return None, False
