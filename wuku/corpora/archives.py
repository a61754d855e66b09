"""A corpus in a ZIP archive, which is how doccano hands over an export."""

import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from wuku.corpora.reading import Reading
from wuku.errors import InputError

MAX_UNPACKED_BYTES = 1_000_000_000


def read_archive(path: Path, read: Callable[[Path], Reading]) -> Reading:
    """Read its one file. Faults and repairs are placed at ARCHIVE/NAME."""
    with tempfile.TemporaryDirectory() as scratch:
        file = _unpack(path, scratch)
        shown = path / file.name
        try:
            reading = read(file)
        except InputError as error:
            raise InputError(shown, *error.args[1:]) from error
    reading.repairs = [(reason, place._replace(path=shown)) for reason, place in reading.repairs]
    return reading


def _unpack(path: Path, folder: str) -> Path:
    try:
        with ZipFile(path) as archive:
            # doccano adds an empty file for each member of the project who has checked nothing.
            members = [item for item in archive.infolist() if item.file_size and Path(item.filename).name[:1] != "."]
            if len(members) != 1:
                names = ", ".join(item.filename for item in members[:5])
                problem = f"holds several files ({names}); unpack it, and name one" if members else "holds no text"
                raise InputError(path, None, problem)
            if members[0].file_size > MAX_UNPACKED_BYTES:
                raise InputError(path, None, f"unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes")
            if members[0].filename.lower().endswith(".zip"):
                raise InputError(path, None, "holds another archive; unpack it")
            return Path(archive.extract(members[0], folder))
    except (BadZipFile, zlib.error, EOFError, RuntimeError) as error:  # the last for a password or an odd method
        raise InputError(path, None, f"cannot be unpacked ({error})") from error
