"""Adding the records of many files to one file of entries, and accounting for each."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, groupby
from pathlib import Path

from crawler.domain import Domain
from crawler.entry_file import EntryFile
from crawler.imports.files import PAGE_SUFFIXES, Record, RecordReader, find_files, is_importable
from crawler.imports.pages import read_page
from crawler.outcomes import Miss, Outcome, unparsed_on_error
from wuku.errors import InputError, WukuError
from wuku.io.guard import OutputGuard
from wuku.parallel import map_forked
from wuku.records import Entry

ALREADY_THERE, OTHER_VERSION = "already there", "already there in another version"
_PAGES_PER_TASK, _TASKS_FOR_A_WORKER = 8, 4


@dataclass(frozen=True)
class LeftOut:
    """What gave no entry: the `reason` to count it under, and a message if the input is at fault."""

    reason: str | None
    fault: str | None = None


@dataclass
class Tally:
    """New entries by source, records left out by reason, and the number of faults in the input."""

    added: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)
    faults: int = 0
    with_text: int = 0
    renumbered: int = 0


def import_files(
    paths: Sequence[Path], output: Path, domain: Domain, report: Callable[[str], None], encoding: str | None = None
) -> Tally:
    """A fault goes to `report` with its file and line, and the rest is imported all the same."""
    OutputGuard("crawler import", output, True, paths)  # the output is only added to, but must be no input
    found = [path for path in find_files(paths) if not (output.is_file() and path.samefile(output))]
    files = list(filter(is_importable, found))
    if not files:
        raise WukuError(f"found no pages, dumps or tables in {', '.join(map(str, paths))}")
    tally = Tally(left_out=+Counter({"files of other kinds": len(found) - len(files)}))
    with EntryFile(output) as entries:
        for result in _read(files, domain, encoding):
            if isinstance(result, Entry):
                _add(result, entries, tally)
                continue
            if result.reason:
                tally.left_out[result.reason] += 1
            if result.fault:
                tally.faults += 1
                report(result.fault)
    return tally


def _read(files: list[Path], domain: Domain, encoding: str | None) -> Iterator[Entry | LeftOut]:
    def read_pages(paths: list[Path]) -> list[Entry | LeftOut]:
        return [_parse(Record(path, None, partial(read_page, path, domain, encoding))) for path in paths]

    for are_pages, group in groupby(files, lambda path: path.suffix.lower() in PAGE_SUFFIXES):
        paths = list(group)
        if are_pages:
            tasks = [paths[start : start + _PAGES_PER_TASK] for start in range(0, len(paths), _PAGES_PER_TASK)]
            yield from chain.from_iterable(map_forked(read_pages, tasks, len(tasks) // _TASKS_FOR_A_WORKER))
            continue
        for path in paths:
            try:
                yield from map(_parse, RecordReader(domain, encoding).read(path))
            except InputError as error:
                yield LeftOut(None, str(error))


def _parse(record: Record) -> Entry | LeftOut:
    try:
        with unparsed_on_error():
            return record.parse() or LeftOut("without an infobox of the domain")
    except InputError as error:
        return LeftOut(None, str(error))
    except Miss as miss:
        if miss.outcome is Outcome.NOT_FOUND:
            return LeftOut("empty")
        return LeftOut(miss.outcome, str(InputError(record.source, record.line, str(miss))))


def _add(entry: Entry, entries: EntryFile, tally: Tally) -> None:
    source = str(entry.extra.get("source", "entries"))
    if entry.id in entries.ids:
        is_same = entries.holds(entry)
        # An id that wuku gave stands for a page, whenever it was saved. Any other may be taken by chance.
        if is_same or entry.id.startswith(f"{source}:"):
            tally.left_out[ALREADY_THERE if is_same else OTHER_VERSION] += 1
            return
        entry.id = entries.free_id(entry.id)
        tally.renumbered += 1
    entries.add(entry)
    tally.added[source] += 1
    tally.with_text += any(entry.paragraphs)
