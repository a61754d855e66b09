"""A corpus of entries, with the labeller that has learned from it."""

from pathlib import Path

from annotate.cues import CueTally, LearnedCue
from annotate.labeller import Labeller
from annotate.paper import PaperLabeller
from annotate.survey import Surveyor
from wuku.errors import InputError
from wuku.formats.jsonl import read_entries
from wuku.matching.lexicon import Lexicon
from wuku.parallel import map_chunks
from wuku.records import Entry
from wuku.table import Table
from wuku.text.segmentation import load_dictionary

_ENTRIES_FOR_CUES = 10_000  # more find the same cues


def read_corpus(paths: list[Path]) -> list[Entry]:
    entries = [entry for path in paths for entry in read_entries(path)]
    if not entries:
        raise InputError(paths[0], None, "has no entries")
    return entries


class Corpus:
    def __init__(self, paths: list[Path], table: Table, rule: str) -> None:
        self.table = table
        self.entries = read_corpus(paths)
        self.surveyor = Surveyor(table)
        self.cues: list[LearnedCue] = []
        self.labeller: Labeller | PaperLabeller = PaperLabeller(table) if rule == "paper" else self._learn()

    def _learn(self) -> Labeller:
        load_dictionary()
        lexicon, tally = Lexicon(), CueTally()
        for names in map_chunks(self.surveyor.lexicon, self.entries):
            lexicon.merge(names)
        alignable = [entry for entry in self.entries if entry.infobox and entry.paragraphs]
        for cues in map_chunks(self.surveyor.cues, alignable[:: len(alignable) // _ENTRIES_FOR_CUES + 1]):
            tally.merge(cues)
        self.cues = tally.learn()
        return Labeller(self.table, lexicon, self.cues)
