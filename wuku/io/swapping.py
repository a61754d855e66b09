"""Replacing many files of a folder in one step, while the folder itself and its other files stay where they are.

The work folder holds `new`, `old` (hard links to the present files) and the link `current`. Each file first becomes a
link through `current`, which points at `old`. One rename turns `current` to `new`, and then the links become plain
files again. So whenever the process dies, the folder reads as wholly old or wholly new.
"""

import errno
import os
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from pathlib import Path

_NO_LINKS = (errno.EPERM, errno.ENOTSUP, errno.ENOSYS, errno.EXDEV, errno.EINVAL)


def sync(*paths: Path) -> None:
    """Have files and folders on the disk before a rename that counts on them."""
    for path in paths:
        with suppress(OSError) if path.is_dir() else nullcontext():  # Windows and some network drives sync no folder
            descriptor = os.open(path, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def swap(work: Path, folder: Path, stale: Iterable[str]) -> None:
    """Put the files of `work/new` in place of their namesakes in `folder`, and of what matches a `stale` pattern."""
    new = work / "new"
    outgoing = [folder / item.name for item in new.iterdir()] + [path for name in stale for path in folder.glob(name)]
    # What lies behind a link to a folder is the user's.
    outgoing = [path for path in outgoing if not (work.is_relative_to(path) or path.is_symlink() and path.is_dir())]
    names = sorted(_files(new, [new]) | _files(folder, outgoing))
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    try:
        _turn(work, folder, names)
    except OSError as error:
        if error.errno not in _NO_LINKS:
            raise
        for name in names:  # the best that a file system without links can do
            _take(new / name, folder / name)
    finally:
        settle(work, folder)
    for path in outgoing:
        for emptied, _, _ in os.walk(path, topdown=False):
            with suppress(OSError):
                os.rmdir(emptied)


def settle(work: Path, folder: Path) -> None:
    """Make plain files of the links that a swap has left, whether or not it came to its turn."""
    if not (work / "current").is_symlink():
        return
    for name in _files(work / "links", [work / "links"]):
        if (folder / name).is_symlink() and (folder / name).readlink() == _route(work, folder, name):
            _take(work / "current" / name, folder / name)
    sync(folder)
    (work / "current").unlink()


def _turn(work: Path, folder: Path, names: list[Path]) -> None:
    for name in names:
        for side in ("old", "links"):
            (work / side / name).parent.mkdir(parents=True, exist_ok=True)
        (work / "links" / name).touch()  # the list that `settle` reads
        if (folder / name).exists():
            (work / "old" / name).hardlink_to((folder / name).resolve())
    _link(work, work / "current", Path("old"))
    sync(work)
    for name in names:
        _link(work, folder / name, _route(work, folder, name))
    sync(folder)
    _link(work, work / "current", Path("new"))
    sync(work)


def _route(work: Path, folder: Path, name: Path) -> Path:
    return Path(os.path.relpath(work / "current" / name, (folder / name).parent))


def _link(work: Path, path: Path, target: Path) -> None:
    (work / "link").symlink_to(target)
    (work / "link").replace(path)


def _take(source: Path, path: Path) -> None:
    if source.exists():
        source.replace(path)
    else:
        path.unlink(missing_ok=True)


def _files(root: Path, paths: list[Path]) -> set[Path]:
    return {item.relative_to(root) for path in paths for item in (path, *path.rglob("*")) if item.is_file()}
