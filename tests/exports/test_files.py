import errno
import os

import pytest

from howsure import InputError
from howsure.exports.files import RECORD, write_files


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != RECORD}


def test_files_are_written_and_a_private_one_stays_private(tmp_path):
    target = tmp_path / "new" / "a"
    write_files({target: b"old"})
    target.chmod(0o600)
    mode = target.stat().st_mode  # Windows keeps only part of it
    write_files({target: b"new"})
    assert contents(target.parent) == {"a": b"new"}
    assert target.stat().st_mode == mode


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), InputError), (KeyboardInterrupt, KeyboardInterrupt)],
)
def test_a_fault_on_the_second_file_leaves_both_as_they_were(tmp_path, monkeypatch, fault, raised):
    write_files({tmp_path / "a": b"good", tmp_path / "b": b"good"})
    faults = iter([None, fault])

    def fsync(_):
        if error := next(faults):
            raise error

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(raised):
        write_files({tmp_path / "a": b"new", tmp_path / "b": b"new"})
    assert contents(tmp_path) == {"a": b"good", "b": b"good"}


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_never_overwritten_under_any_name(tmp_path, link):
    (tmp_path / "input").write_bytes(b"labels")
    link(tmp_path / "input", tmp_path / "alias")
    with pytest.raises(InputError, match="one of the inputs"):
        write_files(
            {tmp_path / "other": b"x", tmp_path / "alias": b"x"}, [tmp_path / "input", None]
        )
    assert contents(tmp_path) == {"input": b"labels", "alias": b"labels"}


def test_nothing_is_written_into_an_input_folder(tmp_path):
    with pytest.raises(InputError, match="input folder"):
        write_files({tmp_path / "results" / "labels.csv": b"x"}, [tmp_path])


def test_a_folder_or_file_in_the_way(tmp_path):
    (tmp_path / "file").touch()
    for target in (tmp_path, tmp_path / "file" / "a"):
        with pytest.raises(InputError, match=tmp_path.name):
            write_files({target: b"x"})
