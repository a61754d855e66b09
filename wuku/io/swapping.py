"""Replacing many files of a folder by plain renames, while the folder itself and its other files stay where they are.

All the old files first move out, to `leaving` in the work folder, and only then do those in `new` move in. So the
folder never holds some of each. One rename, of `leaving` to `left`, parts the two steps. If the process dies, `settle`
undoes the first step or finishes the second.
"""

import os
import shutil
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from pathlib import Path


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
    new, leaving = work / "new", work / "leaving"
    outgoing = [folder / item.name for item in new.iterdir()] + [path for name in stale for path in folder.glob(name)]
    outgoing = [path for path in outgoing if not (work.is_relative_to(path) or _is_linked_folder(path))]
    leaving.mkdir()
    try:
        _move(folder, leaving, _files(folder, outgoing))
        leaving.rename(work / "left")
    finally:
        settle(work, folder)
    for path in outgoing:
        for emptied, _, _ in os.walk(path, topdown=False):
            with suppress(OSError):
                os.rmdir(emptied)


def _is_linked_folder(path: Path) -> bool:
    """What lies behind one is the user's. `is_symlink` would miss the junctions of Windows."""
    return path.is_dir() and path.resolve() != path.parent.resolve() / path.name


def is_unsettled(work: Path) -> bool:
    """Whether files that belong in the folder still lie in the work folder."""
    return (work / "leaving").is_dir() or (work / "left").is_dir()


def settle(work: Path, folder: Path) -> None:
    """Make the folder wholly old or wholly new, wherever a swap stopped."""
    for mark, source in ((work / "leaving", work / "leaving"), (work / "left", work / "new")):
        if mark.is_dir():
            _move(source, folder, _files(source, [source]))
            sync(folder)
            mark.rename(work / "settled")


def _move(source: Path, target: Path, names: list[Path]) -> None:
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source / name, target / name)  # a rename, unless a linked folder leads to another disk


def _files(root: Path, paths: list[Path]) -> list[Path]:
    return sorted({item.relative_to(root) for path in paths for item in (path, *path.rglob("*")) if item.is_file()})
