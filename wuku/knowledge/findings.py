"""What an audit reports."""

from typing import Any, NamedTuple

from wuku.records import Fact

KINDS = ("contradicted", "implausible", "missing")


class Finding(NamedTuple):
    kind: str
    entry: str
    title: str
    attribute: str
    infobox: str | None  # the pairs at fault, as key: value
    reason: str
    fact: Fact | None = None  # what the text says

    def __str__(self) -> str:
        said = f"{self.fact.text} in: {self.fact.sentence}" if self.fact else self.reason
        return f"{self.kind}: {self.title} ({self.entry}) {self.attribute}\n" + "".join(
            f"    {line}\n" for line in (self.infobox, said) if line
        )

    def row(self) -> tuple[Any, ...]:
        """The cells under COLUMNS."""
        return *self[:-1], *(getattr(self.fact, name, None) for name in _EVIDENCE)


_EVIDENCE = {"text": str, "confidence": float, "sentence": str, "start": int, "end": int, "sentence_start": int}
COLUMNS: dict[str, type] = dict.fromkeys(Finding._fields[:-1], str) | _EVIDENCE
