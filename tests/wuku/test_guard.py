import hashlib

import pytest

from wuku.errors import InputError
from wuku.io.files import write_file, write_folder
from wuku.io.guard import OutputGuard


def write(command, path, overwrite=False, **options):
    with OutputGuard(command, path, overwrite, **options), write_file(path) as file:
        file.write(command)


def fill(command, folder, overwrite=False, **options):
    with OutputGuard(command, folder, overwrite, **options), write_folder(folder) as draft:
        (draft / f"{command}.tsv").write_text(command)


def test_only_the_command_that_wrote_a_file_replaces_it_and_only_unedited(tmp_path):
    path = tmp_path / "out"
    path.touch()
    write("one", path)
    write("one", path)
    with pytest.raises(InputError, match="--overwrite"):
        write("two", path)
    path.write_text("mine")
    with pytest.raises(InputError, match="edited.*--overwrite"):
        write("one", path)
    assert path.read_text() == "mine"
    write("two", path, overwrite=True)
    with pytest.raises(InputError, match="--overwrite"):
        write("one", path)


def test_an_input_is_never_replaced(tmp_path):
    write("one", tmp_path / "out")
    (tmp_path / "link").symlink_to(tmp_path / "out")
    for output in (tmp_path / "link", tmp_path):
        with pytest.raises(InputError, match="both input and output"):
            OutputGuard("one", output, True, [tmp_path / "out"])


def test_in_a_folder_the_named_files_count(tmp_path):
    (tmp_path / "notes").write_text("mine")
    for command in ("one", "two", "one", "two"):
        fill(command, tmp_path, names=[f"{command}.*"])
    fill("one", tmp_path, overwrite=True)
    with pytest.raises(InputError, match="notes"):  # writing beside it did not make it ours
        fill("one", tmp_path, names=["notes"])
    (tmp_path / "two.tsv").write_text("mine")
    with pytest.raises(InputError, match="two.tsv"):
        fill("two", tmp_path, names=["two.*"])


def test_a_guard_that_is_never_entered_always_asks(tmp_path):
    OutputGuard("fit", tmp_path, False)
    (tmp_path / "weights").write_text("hours")
    with pytest.raises(InputError, match="--overwrite"):
        OutputGuard("fit", tmp_path, False)


def test_digests_that_0_2_0_recorded_still_count(tmp_path):
    digest = hashlib.sha256(b"old").hexdigest()
    (tmp_path / "out").write_text("old")
    OutputGuard("one", tmp_path / "out", False, known=[digest])
    (tmp_path / ".out.sha256").write_text(f"{digest}\n")
    with pytest.raises(InputError, match="--overwrite"):
        write("wuku extract", tmp_path / "out")
    write("annotate label", tmp_path / "out")
