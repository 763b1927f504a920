"""The program as a process: usage, exit status, odd bytes, failed writes, terminals and signals."""

import contextlib
import os
import pty
import resource
import select
import signal
import subprocess
import time
from pathlib import Path

import pytest

POINTS = "x,y\n0,0\n3,4\n"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "Usage"),
        ("trees", "unknown command"),
        ("tree", "INPUT is missing"),
        ("tree a b", "too many"),
        ("tree a --thread 2", "unknown flag"),
        ("tree a -output b", "unknown flag"),
        ("tree a --seed 1", "does not take --seed"),
        ("tree a -o", "needs a value"),
        ("tree a -o --json", "needs a value"),
        ("tree a --output=", "empty"),
        ("tree a --json=1", "takes no value"),
        ("tree a --method fast", "auto, adaptive, sliced, spiral or brute"),
        *[
            (f"tree a --threads={n}", "whole")
            for n in ["", "2x", "-1", "1.5", "0x2", "1025", "1e-1"]
        ],
        *[
            (f"cluster a --distance={d}", "number")
            for d in ["nan", "inf", "-1", "1,5", "1e999", "e"]
        ],
        ("tree a --radius 2", "needs --sphere"),
        ("tree a --decimal ;", "--decimal"),
        ("tree a --delimiter ab", "one ASCII character"),
        ("tree a --picture a.jpg", ".png or .svg"),
        ("tree a --round 2", "needs --picture"),
        ("graph a -o a.png", "no pictures"),
        ("verify a", "EDGES is missing"),
        ("verify - -", "standard input"),
        ("verify a b --tolerance 1", "below 1"),
        ("cluster a --clusters 2 --distance 0", "only one"),
        ("cluster a --clusters 2 --strengths", "HDBSCAN* only"),
        ("cluster a --min-cluster-size 1", "at least 2"),
        ("generate uniform -5", "N must be"),
        ("generate uniform 1e10", "N must be"),
        ("generate uniform 5 --seed 18446744073709551616", "--seed"),
    ],
)
def test_bad_usage(emst, line, words):
    assert words in emst.refusal(*line.split(), status=2)


def test_two_dashes_end_the_flags(emst):
    Path("--json").write_text(POINTS)
    assert emst.run("tree", "--", "--json").stdout.startswith("input")


@pytest.mark.parametrize(
    "name",
    [b'"q\\', b"\x1b[2J\x7f", b"caf\xe9", b"\xc0\xa2\xed\xa0\x80\xf4\x90\x80\x80", "é😀".encode()],
)
def test_any_bytes_in_names(emst, name):
    path = os.fsdecode(name + b"\n.csv")
    Path(path).write_bytes(b"a" + name.replace(b"\x1b", b"") + b",y\n0,0\n3,4\n")
    summary = emst.summary("tree", path)
    assert summary["input"] == name.decode(errors="replace") + "\n.csv"
    assert summary["total_length"] == 5
    assert "\x1b" not in emst.run("tree", path).stdout + emst.refusal("tree", path + "?")


@pytest.mark.parametrize("command", ["tree", "cluster", "graph"])
def test_the_input_is_never_overwritten(emst, command):
    Path("in.csv").write_text(POINTS)
    os.symlink("in.csv", "link.csv")
    for output in ["in.csv", "./in.csv", "link.csv"]:
        assert "overwrite the input" in emst.refusal(command, "in.csv", "-o", output)
    with open("in.csv") as stream:
        assert "overwrite" in emst.refusal(command, "-", "-o", "in.csv", stdin=stream, input=None)
    assert Path("in.csv").read_text() == POINTS


def test_outputs_are_checked_before_the_input_is_read(emst_drawing):
    assert "nowhere" in emst_drawing.refusal("tree", "absent", "-o", "nowhere/tree.csv")
    assert "nowhere" in emst_drawing.refusal("tree", "absent", "--picture", "nowhere/tree.png")
    flags = ["--picture", "a.png", "--rounds-picture", "./a.png"]
    assert "two outputs" in emst_drawing.refusal("tree", "absent", *flags)


@pytest.mark.parametrize("line", ["info", "--help", "tree -", "tree - -o -", "generate line 9"])
def test_a_full_standard_output_is_noticed(emst, line):
    with open("/dev/full", "w") as full:
        assert "No space" in emst.refusal(*line.split(), stdout=full, input=POINTS)


@pytest.mark.parametrize("name", ["out.csv", "out.png", "out.svg"])
def test_a_failed_write_keeps_the_earlier_file(emst_drawing, name):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    emst_drawing.run("generate", "uniform", 500, "-o", "in.npy")
    Path(name).write_text("earlier")
    assert name in emst_drawing.refusal("tree", "in.npy", "-o", name, preexec_fn=limit_file_size)
    assert Path(name).read_text() == "earlier" and len(os.listdir()) == 2


@contextlib.contextmanager
def started(emst, line, **options):
    def accept_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [emst.path, *line.split()], preexec_fn=accept_interrupts, **options
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def stop(process, number=signal.SIGINT):
    process.send_signal(number)
    assert process.wait(timeout=60) == -number


def read_until(descriptor, mark):
    seen = b""
    while mark not in seen:
        assert select.select([descriptor], [], [], 120)[0], seen
        seen += os.read(descriptor, 4096)
    return seen


def test_progress_on_a_terminal_then_ctrl_c(emst):
    emst.run("generate", "uniform", "1e6", "-o", "in.npy")
    Path("tree.csv").write_text("earlier")
    screen, terminal = pty.openpty()
    options = {"stderr": terminal, "env": {**os.environ, "TERM": "xterm"}}
    with started(emst, "tree in.npy --method brute -o tree.csv", **options) as process:
        read_until(screen, b"% ")
        stop(process)
    os.write(terminal, b"$")
    assert read_until(screen, b"$").endswith(b"\r\x1b[K$")
    os.close(screen)
    os.close(terminal)
    assert Path("tree.csv").read_text() == "earlier" and len(os.listdir()) == 2
    assert emst.summary("tree", "-", "-o", "tree.csv", input=POINTS)["edges"] == 1


def test_no_progress_in_a_pipe(emst):
    emst.run("generate", "uniform", "1e6", "-o", "in.npy")
    with started(emst, "tree in.npy --method brute", stderr=subprocess.PIPE) as process:
        time.sleep(1)
        stop(process)
        assert b"%" not in process.stderr.read()


def test_a_warning_comes_before_the_slow_work(emst):
    emst.run("generate", "outliers", "1e6", "-o", "in.npy")
    with started(
        emst, "tree in.npy --method sliced --allow-slow", stderr=subprocess.PIPE
    ) as process:
        assert read_until(process.stderr.fileno(), b"\n").startswith(b"emst: warning: ")
        stop(process)


def test_ctrl_c_while_blocked_on_a_pipe(emst):
    with started(emst, "generate uniform 1e5", stdout=subprocess.PIPE) as process:
        read_until(process.stdout.fileno(), b"\n")
        stop(process)


def has_file_open_here(process):
    with contextlib.suppress(FileNotFoundError):
        links = Path(f"/proc/{process.pid}/fd").iterdir()
        return any(
            os.readlink(link).startswith(os.getcwd()) and link.stat().st_size for link in links
        )


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_while_writing_leaves_no_file(emst, number):
    with started(emst, "generate uniform 5e6 -o points.csv") as process:
        while not has_file_open_here(process):
            assert process.poll() is None
            time.sleep(0.002)
        stop(process, number)
    assert os.listdir() == []
