"""Adding the records of many files to one file of entries, and accounting for each."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from crawler.domain import Domain
from crawler.entry_file import EntryFile
from crawler.imports.files import find_files, is_importable, read_records
from crawler.outcomes import Miss, Outcome, unparsed_on_error
from wuku.errors import InputError, WukuError
from wuku.io.files import refuse_overwriting_input
from wuku.records import Entry


@dataclass
class Tally:
    """New entries by source, records left out by reason, and the number of faults in the input."""

    added: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)
    faults: int = 0


def import_files(paths: Sequence[Path], output: Path, domain: Domain, warn: Callable[[str], None]) -> Tally:
    """A fault goes to `warn` with its file and line, and the rest is imported all the same."""
    refuse_overwriting_input(output, *paths)
    found = [path for path in find_files(paths) if path.resolve() != output.resolve()]
    files = list(filter(is_importable, found))
    if not files:
        raise WukuError(f"found no pages, dumps or tables in {', '.join(map(str, paths))}")
    tally = Tally(left_out=+Counter({"files of other kinds": len(found) - len(files)}))

    def report(fault: Exception) -> None:
        tally.faults += 1
        warn(str(fault))

    with EntryFile(output) as entries:
        for path in files:
            try:
                for line, parse in read_records(path, domain):
                    try:
                        _add(parse, entries, tally)
                    except Miss as miss:
                        tally.left_out["empty" if miss.outcome is Outcome.NOT_FOUND else miss.outcome] += 1
                        if miss.outcome is not Outcome.NOT_FOUND:
                            report(InputError(path, line, str(miss)))
            except InputError as error:
                report(error)
    return tally


def _add(parse: Callable[[], Entry | None], entries: EntryFile, tally: Tally) -> None:
    with unparsed_on_error():
        entry = parse()
    if entry is None:
        tally.left_out["without an infobox of the domain"] += 1
    elif entries.add(entry):
        tally.added[entry.extra.get("source", "entries")] += 1
    else:
        tally.left_out["already there"] += 1
