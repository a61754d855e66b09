"""A corpus of entries, with the labeller that has learned from it."""

from pathlib import Path

from annotate.cue_learning import CueLearner, CueTally
from annotate.cues import LearnedCue
from annotate.labeller import Labeller
from annotate.matching.gazetteer_builder import GazetteerBuilder
from annotate.paper import PaperLabeller
from annotate.readers import Readers
from annotate.resolver import Resolver
from wuku.io.entries import read_all_entries
from wuku.parallel import map_chunks, side_by_side
from wuku.records import Entry
from wuku.table import load_table
from wuku.text.segmentation import load_dictionary

_ENTRIES_FOR_CUES = 10_000  # more find the same cues


class Corpus:
    def __init__(self, paths: list[Path], table: str | Path | None, rule: str, encoding: str | None = None) -> None:
        """`table` is a name or a folder."""
        self.is_paper = rule == "paper"
        self.entries, self.table = side_by_side(lambda: self._read(paths, encoding), lambda: load_table(table))
        self.readers = Readers(self.table)
        self.gazetteer_builder = GazetteerBuilder(self.readers)
        self.cues: list[LearnedCue] = []
        self.labeller: Resolver = PaperLabeller(self.readers) if self.is_paper else self._learn()

    def _read(self, paths: list[Path], encoding: str | None) -> list[Entry]:
        entries = read_all_entries(*paths, encoding=encoding)
        if not self.is_paper:
            load_dictionary()
        return entries

    def _learn(self) -> Labeller:
        # The titles are parsed in this process, since every later step asks for them again.
        gazetteer, self.cues = side_by_side(lambda: self.gazetteer_builder.gazetteer(self.entries), self._learn_cues)
        return Labeller(self.readers, gazetteer, self.cues)

    def _learn_cues(self) -> list[LearnedCue]:
        alignable, tally = [entry for entry in self.entries if entry.infobox and entry.paragraphs], CueTally()
        for cues in map_chunks(CueLearner(self.readers).tally, alignable[:: len(alignable) // _ENTRIES_FOR_CUES + 1]):
            tally.merge(cues)
        return tally.learn()
