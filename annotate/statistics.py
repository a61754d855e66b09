"""What a dataset build labelled and dropped."""

from collections import Counter
from dataclasses import dataclass, field, fields


@dataclass
class Statistics:
    entries: Counter[str] = field(default_factory=Counter)  # by split
    sentences: Counter[str] = field(default_factory=Counter)
    characters: Counter[str] = field(default_factory=Counter)
    spans: Counter[str] = field(default_factory=Counter)  # by label
    stated: Counter[str] = field(default_factory=Counter)  # entries with text whose infobox has the attribute
    matched: Counter[str] = field(default_factory=Counter)  # those in whose text the infobox's value was labelled
    doubts: Counter[str] = field(default_factory=Counter)
    unmapped_keys: Counter[str] = field(default_factory=Counter)
    dropped_entries: Counter[str] = field(default_factory=Counter)  # by reason
    dropped_sentences: Counter[str] = field(default_factory=Counter)
    rejected_matches: Counter[str] = field(default_factory=Counter)

    def merge(self, other: "Statistics") -> None:
        for item in fields(self):
            getattr(self, item.name).update(getattr(other, item.name))

    def dropped(self) -> dict[str, Counter[str]]:
        return {"entries": self.dropped_entries, "sentences": self.dropped_sentences, "matches": self.rejected_matches}

    def __str__(self) -> str:
        lines = ["split     entries  sentences  characters"]
        for split, count in self.sentences.items():
            lines.append(f"{split:8} {self.entries[split]:8,} {count:10,} {self.characters[split]:11,}")
        lines += ["", f"Labelled {self.spans.total():,} spans, and left {self.doubts.total():,} stretches in doubt:"]
        lines += [f"{count:8,}  {label}" for label, count in self.spans.most_common()]
        lines += ["", "Dropped:"]
        for kind, reasons in self.dropped().items():
            lines += [f"{count:8,}  {kind}: {reason}" for reason, count in reasons.most_common()]
        lines.append(f"{self.unmapped_keys.total():8,}  infobox pairs: key not in the table (see `annotate synonyms`)")
        return "\n".join(lines)
