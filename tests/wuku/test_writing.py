import errno
import itertools
import os
import shutil
import sys
from pathlib import Path

import psutil
import pytest

from wuku.errors import InputError
from wuku.extraction.progress import open_progress
from wuku.io.files import draft_of, read_lines, write_file, write_folder
from wuku.records import Document, Link, Span

OLD = {"a": "old", "b": "old", "gone": "old", "logs/1": "old", "notes": "mine"}
NEW = {"a": "new", "b": "new", "added": "new", "logs/2": "new"}
CHANGES = ("os.rename", "os.link", "os.symlink", "os.remove", "os.rmdir", "os.mkdir")


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def contents(folder):
    return {name: (folder / name).read_text() for name in OLD | NEW if (folder / name).exists()}


def rewrite(folder):
    with write_folder(folder, stale=("go*",)) as draft:
        fill(draft, NEW)


def survives(action, steps):
    """Run `action` in a process that dies, with no clean-up, after so many changes to the file system."""
    if child := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert code in (0, 9)
        return code == 0
    count = itertools.count()
    sys.addaudithook(lambda event, _: event in CHANGES and next(count) == steps and os._exit(9))
    try:
        action()
        os._exit(0)
    finally:
        os._exit(1)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_folder_never_mixes_old_and_new_wherever_the_run_dies_and_the_next_run_makes_it_whole(tmp_path):
    seen = []
    for steps in itertools.count():
        folder = tmp_path / str(steps)
        fill(folder, OLD)
        finished = survives(lambda: rewrite(folder), steps)  # noqa: B023
        left = contents(folder).items()
        assert left <= OLD.items() or left <= (NEW | {"notes": "mine"}).items()
        with pytest.raises(ZeroDivisionError), write_folder(folder):
            raise ZeroDivisionError
        seen.append(contents(folder))
        assert seen[-1] in (OLD, NEW | {"notes": "mine"})
        assert not [path for path in folder.rglob("*") if path.is_symlink() or path.name.startswith(".")]
        if finished:
            break
    assert seen[0] == OLD != seen[-1]


def test_the_current_folder_is_rewritten_in_place(tmp_path, monkeypatch):
    fill(tmp_path, OLD)
    monkeypatch.chdir(tmp_path)
    rewrite(Path())
    assert sorted(os.listdir()) == ["a", "added", "b", "logs", "notes"]


def test_a_linked_folder_is_not_emptied(tmp_path):
    fill(tmp_path, {"shared/1": "mine", "out/a": "old"})
    (tmp_path / "out/logs").symlink_to(tmp_path / "shared")
    rewrite(tmp_path / "out")
    assert contents(tmp_path / "out") == NEW | {"logs/1": "mine"}


def test_a_folder_is_rewritten_without_links(tmp_path, monkeypatch):
    fill(tmp_path, OLD)
    monkeypatch.delattr(os, "symlink")
    monkeypatch.delattr(os, "link")
    rewrite(tmp_path)
    assert contents(tmp_path) == NEW | {"notes": "mine"}


def test_a_file_that_another_program_holds_open_leaves_the_folder_as_it_was(tmp_path, monkeypatch):
    def move_as_windows_does(source, target):
        if source == tmp_path / "gone":
            raise PermissionError(errno.EACCES, "in use")
        os.rename(source, target)

    fill(tmp_path, OLD)
    monkeypatch.setattr(shutil, "move", move_as_windows_does)
    with pytest.raises(PermissionError):
        rewrite(tmp_path)
    assert contents(tmp_path) == OLD and not list(tmp_path.glob(".*"))


def test_a_lock_is_removed_where_an_open_file_cannot_be(tmp_path, monkeypatch):
    unlink = os.unlink

    def unlink_as_windows_does(path, **options):
        if str(path) in (file.path for file in psutil.Process().open_files()):
            raise PermissionError(errno.EACCES, "in use")
        unlink(path, **options)

    monkeypatch.setattr(os, "unlink", unlink_as_windows_does)
    with open_progress(tmp_path / "out", None), write_file(tmp_path / "out") as file:
        file.write("whole")
    assert os.listdir(tmp_path) == ["out"]


def test_a_file_that_is_edited_during_the_run_stays(tmp_path):
    with pytest.raises(InputError, match="changed by something else"), write_file(tmp_path / "out"):
        (tmp_path / "out").write_text("mine")
    assert (tmp_path / "out").read_text() == "mine"


def test_resuming_restores_things_links_and_qualifiers(tmp_path):
    spans = [Span(0, 1, "甲", "实体", "甲", 0.9, thing=1, links=[Link("搭载", 2, "乙", 0.8)], qualifier="约")]
    with pytest.raises(ZeroDivisionError), open_progress(tmp_path / "out", None) as progress:
        list(progress.read(iter, [[Document(1, None, "甲", spans)]]))
        raise ZeroDivisionError
    with open_progress(tmp_path / "out", None) as progress:
        ((document,),) = progress.read(iter, [[Document(1, None, "甲")]])
    assert document.spans == spans and document.spans[0].links[0].subject == "乙"


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("write", [write_file, write_folder])
def test_a_killed_runs_draft_is_cleared(tmp_path, write):
    def die():
        with write(tmp_path / "out"):
            os._exit(9)

    assert not survives(die, None) and not (tmp_path / "out").exists()
    with write(tmp_path / "out"):
        pass
    assert os.listdir(tmp_path) == ["out"]


def test_a_running_draft_is_left_alone(tmp_path):
    with write_file(tmp_path / "out") as file:
        with pytest.raises(InputError, match="another run"), write_file(tmp_path / "out"):
            pass
        file.write("first")
    assert (tmp_path / "out").read_text() == "first"


@pytest.mark.parametrize("write", [draft_of, write_folder])
def test_a_full_disk_names_the_output(tmp_path, write):
    with pytest.raises(OSError, match="No space.*out'"), write(tmp_path / "out"):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert not os.listdir(tmp_path)


def test_a_private_file_stays_private(tmp_path):
    (tmp_path / "out.bin").touch(0o600)
    with draft_of(tmp_path / "out.bin") as draft:
        assert draft.suffix == ".bin"
        draft.write_bytes(b"\0")
    assert (tmp_path / "out.bin").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("padding", [199_999, 500_000])
def test_chinese_after_a_long_ascii_start_is_read_or_named(tmp_path, padding):
    lines = ["a" * padding, "歼-20是战斗机"]
    (tmp_path / "t.txt").write_text("\n".join(lines), "utf-8")
    assert [line for _, line in read_lines(tmp_path / "t.txt")] == lines
    (tmp_path / "t.txt").write_text("\n".join(lines), "gbk")
    with pytest.raises(InputError, match="line 2: is not valid utf-8"):
        list(read_lines(tmp_path / "t.txt"))
