import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

import howsure
from howsure import cli as front
from howsure.cli.terminal import show_file

FULL = Path("/dev/full")
PLAN = ["plan", "--items", "50", "--accuracy", "0.8", "--sims", "100"]


def run(*arguments, **options):
    command = [sys.executable, "-m", "howsure", *arguments]
    return subprocess.run(command, stderr=subprocess.PIPE, encoding="utf-8", **options)


def test_the_version(cli):
    assert cli("--version").stdout == f"howsure {howsure.__version__}\n"


AT_START = """
class Interrupter:
    def find_spec(name, *_):
        if name == "numpy":
            signal.raise_signal(signal.{})
sys.meta_path.insert(0, Interrupter)
"""
WHILE_SAVING = "os.fsync = lambda _: signal.raise_signal(signal.{})"


@pytest.mark.parametrize("signal", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize("moment", [AT_START, WHILE_SAVING], ids=["start", "saving"])
def test_an_interrupt_is_quiet_and_leaves_earlier_results_alone(tmp_path, moment, signal):
    (tmp_path / "a.csv").write_text("item,annotator,label\n1,a,x\n1,b,y\n2,a,x\n2,b,x\n")
    (results := tmp_path / "results").mkdir()
    (results / "labels.csv").write_text("good")
    script = f"import os, runpy, signal, sys\n{moment.format(signal)}\n"
    script += "runpy.run_module('howsure', run_name='__main__')"
    command = [sys.executable, "-c", script, "analyze", "a.csv", "--out", "results"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr.strip()) == (130, "")
    assert {path.name: path.read_text() for path in results.iterdir()} == {"labels.csv": "good"}


def test_running_out_of_memory_gives_one_message(monkeypatch, capsys):
    def exhaust(*_, **__):
        raise MemoryError

    monkeypatch.setattr("howsure.workflows.plan.plan", exhaust)
    monkeypatch.setattr(sys, "argv", ["howsure", *PLAN])
    with pytest.raises(SystemExit, match="1"):
        front.run()
    assert "out of memory" in capsys.readouterr().err


@pytest.mark.skipif(not FULL.exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("more", [[], ["--json"]])
def test_printing_to_a_full_disk_gives_one_message(more):
    with FULL.open("wb") as full:
        done = run(*PLAN, *more, stdout=full)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_text_that_the_terminal_cannot_show_is_escaped(tmp_path):
    rows = "".join(f"{item},{who},한\n" for item in "12" for who in "ab")
    (tmp_path / "a.csv").write_text(f"item,annotator,label\n{rows}", encoding="utf-8")
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = run("agreement", tmp_path / "a.csv", stdout=subprocess.PIPE, env=ascii_only)
    assert done.returncode == 0
    assert "\\ud55c" in done.stdout


def test_a_sheet_cannot_control_the_terminal(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stdout", terminal := Terminal())
    show_file(b"item\r\n\x1b]0;title\x07\r\n")
    assert terminal.getvalue() == "item\n\ufffd]0;title\ufffd\n"
