"""Alternated runs. A machine's speed drifts, so only times that were taken in turn are compared."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from .point_sets import PointSet
from .process import Report, RunError

OK = "ok"
WRONG = "wrong"
FAULTS = (WRONG, RunError.status)

# Sums of the same tree's lengths differ by their order of addition, and by ties within rounding.
DOUBLE_TOLERANCE = 1e-10


class WrongResultError(RunError):
    status = WRONG


@dataclass(frozen=True)
class Sample:
    """`total` is a number on which all programs should agree: as a rule, the tree's length."""

    seconds: float
    total: float
    report: Report = field(default_factory=dict)


@dataclass(frozen=True)
class Entry:
    """A program on a set. With `threads` None it is sequential, and stands for every count."""

    points: PointSet
    program: str
    threads: int | None
    run: Callable[[], Sample]
    tolerance: float = DOUBLE_TOLERANCE
    device: str = "cpu"


@dataclass
class Result:
    """`times` is empty unless the status is OK. `report` is that of the middle run."""

    instance: str
    family: str
    points: int
    dimensions: int
    program: str
    threads: int | None
    device: str = "cpu"
    status: str = OK
    note: str = ""
    times: list[float] = field(default_factory=list)
    total: float | None = None
    report: Report = field(default_factory=dict)

    @classmethod
    def of(cls, entry: Entry) -> "Result":
        points = entry.points
        set_facts = (points.name, points.family, points.count, points.dimensions)
        return cls(*set_facts, entry.program, entry.threads, entry.device)

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)

    @property
    def bytes_per_point(self) -> float | None:
        counters = self.report.get("statistics")
        return counters and (counters["host_bytes"] + counters["device_bytes"]) / self.points


def _checked_run(entry: Entry, totals: dict[str, float]) -> Sample:
    """The catalogue has the right total. For a generated set, the first run sets it."""
    sample = entry.run()
    instance = entry.points.instance
    known = instance.total_length if instance else None
    expected = totals.setdefault(entry.points.name, sample.total if known is None else known)
    if not math.isclose(sample.total, expected, rel_tol=entry.tolerance):
        raise WrongResultError(f"total {sample.total!r} where {expected!r} is expected")
    return sample


def race(
    entries: Sequence[Entry], repeats: int, is_enough: Callable[[Result, Sequence[Result]], bool]
) -> list[Result]:
    """Runs the entries in turn, forwards and backwards, until each has had its repeats.

    An entry drops out when it fails, or when `is_enough` holds for it after the first pass.
    """
    results = [Result.of(entry) for entry in entries]
    samples: list[list[Sample]] = [[] for _ in entries]
    totals: dict[str, float] = {}
    running = list(range(len(entries)))
    for repeat in range(repeats):
        for index in running:
            result = results[index]
            try:
                samples[index].append(_checked_run(entries[index], totals))
                result.times.append(samples[index][-1].seconds)
            except RunError as error:
                result.status, result.note, result.times = error.status, str(error), []
        running = [
            index
            for index in reversed(running)
            if results[index].status == OK and (repeat or not is_enough(results[index], results))
        ]
    for result, taken in zip(results, samples, strict=True):
        if result.status == OK:
            middle = sorted(taken, key=lambda sample: sample.seconds)[len(taken) // 2]
            result.total, result.report = middle.total, middle.report
    return results
