"""Runs other programs under a time limit."""

import contextlib
import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

Report = dict[str, Any]


class RunError(Exception):
    """A run gave no result. `status` is what the records say of it."""

    status = "failed"


class TimeLimitError(RunError):
    status = "time-limit"


class RefusedError(RunError):
    status = "refused"


def kill_group(process: subprocess.Popen[Any]) -> None:
    """For a process that leads its own session, so that a wrapper script's children end too."""
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


@contextlib.contextmanager
def time_limit(process: subprocess.Popen[Any], seconds: float) -> Iterator[None]:
    """Kills the process if the block takes too long or is interrupted."""
    expired = threading.Event()

    def expire() -> None:
        expired.set()
        kill_group(process)

    timer = threading.Timer(seconds, expire)
    timer.start()
    try:
        yield
    except BaseException:
        kill_group(process)
        raise
    finally:
        timer.cancel()
    if expired.is_set():
        raise TimeLimitError(f"over {seconds:g} s")


def last_line(text: bytes) -> str:
    return text.decode(errors="replace").strip().rpartition("\n")[2]


def parse_report(text: bytes) -> Report:
    with contextlib.suppress(ValueError):
        report = json.loads(last_line(text))
        if isinstance(report, dict):
            return report
    raise RunError(f"its last line of output is not a JSON object: {last_line(text)[:80]!r}")


def _resident_bytes(child: resource.struct_rusage) -> int | None:
    """A child starts with its parent's peak, so a lower peak of its own cannot be known."""
    if child.ru_maxrss <= resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:
        return None
    return child.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def run(command: Sequence[object], limit: float, environment: Mapping[str, str] = {}) -> Report:
    """The JSON object that the command prints last, with its peak `resident_bytes` added."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as messages:
        try:
            process = subprocess.Popen(
                [str(word) for word in command],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=messages,
                env={**os.environ, **environment},
                start_new_session=True,
            )
        except OSError as error:
            raise RunError(f"cannot start {command[0]}: {error.strerror}") from error
        with time_limit(process, limit):
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        messages.seek(0)
        if process.returncode != 0:
            raise RunError(last_line(messages.read()) or f"exit status {process.returncode}")
        return parse_report(output.read()) | {"resident_bytes": _resident_bytes(usage)}
