"""A corpus of entries, with the labeller that has learned from it."""

from pathlib import Path

from annotate.cue_learning import CueLearner, CueTally
from annotate.cues import LearnedCue
from annotate.labeller import Labeller
from annotate.matching.gazetteer import Gazetteer
from annotate.matching.gazetteer_builder import GazetteerBuilder
from annotate.paper import PaperLabeller
from wuku.io.entries import read_all_entries
from wuku.parallel import map_chunks
from wuku.table import Table
from wuku.text.segmentation import load_dictionary

_ENTRIES_FOR_CUES = 10_000  # more find the same cues


class Corpus:
    def __init__(self, paths: list[Path], table: Table, rule: str, encoding: str | None = None) -> None:
        self.table = table
        self.entries = read_all_entries(*paths, encoding=encoding)
        self.gazetteer_builder = GazetteerBuilder(table)
        self.cues: list[LearnedCue] = []
        self.labeller: Labeller | PaperLabeller = PaperLabeller(table) if rule == "paper" else self._learn()

    def _learn(self) -> Labeller:
        load_dictionary()
        gazetteer, tally = Gazetteer(), CueTally()
        for names in map_chunks(self.gazetteer_builder.gazetteer, self.entries):
            gazetteer.merge(names)
        alignable = [entry for entry in self.entries if entry.infobox and entry.paragraphs]
        for cues in map_chunks(CueLearner(self.table).tally, alignable[:: len(alignable) // _ENTRIES_FOR_CUES + 1]):
            tally.merge(cues)
        self.cues = tally.learn()
        return Labeller(self.table, gazetteer, self.cues)
