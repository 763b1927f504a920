"""Which methods run on which sets, and how each tree is checked."""

import functools
import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tsplib import catalogue

from ..harness import point_sets, programs
from ..harness.point_sets import PointSet
from ..harness.process import RefusedError, Report, TimeLimitError
from ..harness.race import Entry, Result, Sample, WrongResultError, race

REAL_FAMILIES = ("tsplib", "national")
SKIPPED = "skipped"
TOO_SLOW = (TimeLimitError.status, RefusedError.status)

# The uniform sets are the paper's. The others break its premise of a bounded distribution.
LARGEST = {"uniform": 10**6, "gaussian": 10**5, "clumped": 10**5, "outliers": 10**5, "curve": 10**5}
SIZES = (1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000)
QUICK_LARGEST = 10_000
QUICK_INSTANCES = ("berlin52", "att532", "dsj1000", "pr2392", "qa194", "lu980", "mu1979")

# A run that is this long averages over the machine's drift by itself, and is not repeated.
LONG_SECONDS = 2.0


@dataclass(frozen=True)
class Method:
    name: str
    flags: str
    sequential: bool = False
    device: str = "cpu"


# `adaptive` comes first: on a generated set, its tree is the one that the others must match.
CPU_METHODS = (
    Method("adaptive", "--method adaptive"),
    Method("sliced", "--method sliced"),
    Method("sliced-atomic", "--method sliced --reduction atomic"),
    Method("sliced-sequential", "--method sliced", sequential=True),
    Method("spiral", "--method spiral", sequential=True),
    Method("prim", "--method brute", sequential=True),
)
CUDA_METHODS = (
    Method("adaptive", "--method adaptive", device="cuda"),
    Method("sliced", "--method sliced", device="cuda"),
    Method("sliced-atomic", "--method sliced --reduction atomic", device="cuda"),
    Method("spiral", "--method spiral", device="cuda"),
    Method("spiral-atomic", "--method spiral --reduction atomic", device="cuda"),
)


def benchmarks(scratch: Path, *, quick: bool, offline: bool) -> list[PointSet]:
    """A generated family comes in order of size."""
    planar = [
        instance
        for instance in catalogue.select(
            catalogue.load(), QUICK_INSTANCES if quick else REAL_FAMILIES
        )
        if instance.dimensions == 2 and instance.file.endswith(".tsp")
    ]
    return point_sets.catalogued(planar, scratch, offline=offline) + [
        point_sets.generated(kind, count, scratch)
        for kind, largest in LARGEST.items()
        for count in SIZES
        if count <= (QUICK_LARGEST if quick else largest)
    ]


def _check_tree(points: PointSet, report: Report, expected: dict[str, int | None]) -> None:
    """The race checks the total. `expected` is filled from the catalogue, or the first tree."""
    tour = points.instance and points.instance.best_tour
    if tour and report["tsplib_length"] > tour:
        raise WrongResultError(f"length {report['tsplib_length']} exceeds the best tour, {tour}")
    if report["rounds"] > math.ceil(math.log2(points.count)):
        raise WrongResultError(f"{report['rounds']} rounds, though each must halve the components")
    for key in ("sum_uv", "tsplib_length"):
        found = report.get(key)
        if found != expected.setdefault(key, getattr(points.instance, key, found)):
            raise WrongResultError(f"{key} {found} where {expected[key]} is expected")


class Runner:
    def __init__(self, machine: Report, limit: float, repeats: int) -> None:
        self._methods = CPU_METHODS + (CUDA_METHODS if machine["gpu"] else ())
        self._threads = machine["threads"]
        self._limit = limit
        self._repeats = repeats
        self._delaunay = programs.delaunay()
        if not self._delaunay:
            print(programs.NO_DELAUNAY, file=sys.stderr)

    def _entry(self, points: PointSet, method: Method, expected: dict[str, int | None]) -> Entry:
        threads = 1 if method.sequential else self._threads
        edges = points.scratch / "edges.npy"
        flags = (*method.flags.split(), "--device", method.device, "--threads", threads)

        def run() -> Sample:
            arguments = ("tree", points.file or points.path(), "-o", edges, *flags)
            sample = programs.emst_solve(*arguments, limit=self._limit)
            ends = np.load(edges)[:, :2].astype(np.uint64)
            sample.report["sum_uv"] = int(ends[:, 0] @ ends[:, 1])
            _check_tree(points, sample.report, expected)
            return sample

        return Entry(points, method.name, threads, run, device=method.device)

    def run(self, points: PointSet, earlier: Sequence[Result]) -> list[Result]:
        """A method that was too slow for a smaller set of a generated family is skipped."""
        expected: dict[str, int | None] = {}
        entries = [self._entry(points, method, expected) for method in self._methods]
        if self._delaunay:
            solve = functools.partial(self._delaunay.solve, points, 1, self._limit)
            entries.append(Entry(points, "delaunay", 1, solve))
        too_slow = {
            (result.program, result.device): result.instance
            for result in earlier
            if result.family == points.family and result.status in TOO_SLOW and not points.instance
        }
        running, skipped = [], []
        for entry in entries:
            if smaller := too_slow.get((entry.program, entry.device)):
                skipped.append(Result.of(entry))
                skipped[-1].status, skipped[-1].note = SKIPPED, f"too slow on {smaller}"
            else:
                running.append(entry)
        return race(running, self._repeats, lambda each, _: each.seconds > LONG_SECONDS) + skipped
