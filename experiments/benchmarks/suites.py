"""What each suite runs. A suite is a list of races, and a race a list of entries that alternate."""

import argparse
import dataclasses
import functools
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from tsplib import catalogue

from ..harness import point_sets, programs
from ..harness.point_sets import PointSet
from ..harness.race import DOUBLE_TOLERANCE, Entry, Sample
from . import tasks
from .worker import Task, Worker

REAL_SETS = ("pla85900", "ch71009", "ara238025", "kj37859", "uk-road-accidents")
HOSTILE_KINDS = (
    *("gaussian", "clumped", "lattice", "line", "curve"),
    *("duplicates", "outliers", "far-clusters", "many-scales"),
)
EDGES_PER_VERTEX = 10
WARM_UP_POINTS = 2000
QUICK_DIVISOR = 100

FLOAT32_TOLERANCE = 1e-4
# Labels are compared by the number of points in clusters, which ties and float32 move a little.
LABEL_TOLERANCE = 0.02

Races = list[list[Entry]]


class Suites:
    """Each public method that returns Races is the suite of that name."""

    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self._options = options
        self._scratch = scratch
        self._threads: Sequence[int] = options.threads
        self._most_threads = max(self._threads)
        self._workers: dict[str, Worker] = {}

    def close(self) -> None:
        for worker in self._workers.values():
            worker.close()

    def _generated(self, kind: str, count: int = 10**6, dimensions: int = 2) -> PointSet:
        count //= QUICK_DIVISOR if self._options.quick else 1
        return point_sets.generated(kind, count, self._scratch, dimensions)

    def _emst(self, points: PointSet, threads: int, *flags: str, name: str = "emst") -> Entry:
        def run() -> Sample:
            arguments = ("tree", points.path(), "--device", "cpu", "--threads", threads, *flags)
            return programs.emst_solve(*arguments, limit=self._options.limit)

        return Entry(points, name, threads, run)

    def _library(
        self,
        package: str,
        task: Task,
        points: PointSet,
        threads: int | None,
        tolerance: float = DOUBLE_TOLERANCE,
        file_of: Callable[[PointSet], Path] = PointSet.path,
    ) -> Entry:
        if package not in self._workers:
            self._workers[package] = Worker(package, self._most_threads)
        few = point_sets.generated("uniform", WARM_UP_POINTS, self._scratch, points.dimensions)

        def run() -> Sample:
            return self._workers[package].run(
                task, file_of(points), threads or 1, self._options.limit, warm_up=file_of(few)
            )

        return Entry(points, package, threads, run, tolerance)

    def _command(
        self, points: PointSet, command: programs.Command, tolerance: float = DOUBLE_TOLERANCE
    ) -> list[Entry]:
        counts: Sequence[int | None] = self._threads if command.is_threaded else [None]
        solve = functools.partial(command.solve, points, limit=self._options.limit)
        return [
            Entry(points, command.name, threads, functools.partial(solve, threads or 1), tolerance)
            for threads in counts
        ]

    def _peer_race(self, points: PointSet, delaunay: programs.Command | None) -> list[Entry]:
        libraries = (
            ("quitefastmst", tasks.quitefastmst_tree, DOUBLE_TOLERANCE),
            ("fast_hdbscan", tasks.fast_hdbscan_tree, FLOAT32_TOLERANCE),
        )
        entries = []
        for threads in self._threads:
            entries.append(self._emst(points, threads))
            entries += [
                self._library(package, task, points, threads, tolerance)
                for package, task, tolerance in libraries
                if package in self._options.peers
            ]
        if delaunay and points.dimensions in (2, 3):
            entries += self._command(points, delaunay)
        if "mlpack" in self._options.peers:
            entries.append(self._library("mlpack", tasks.mlpack_tree, points, None))
        for name, words in self._options.program:
            entries += self._command(points, programs.Command(name, words), self._options.tolerance)
        return entries

    def peers(self) -> Races:
        sets = [
            self._generated(kind, dimensions=d) for d in (2, 3) for kind in ("uniform", "clumped")
        ]
        sets.append(self._generated("gaussian", 200_000, 5))
        words = self._options.sets or [""]
        names = [name for name in REAL_SETS if any(word in name for word in words)]
        if not self._options.quick:
            instances = catalogue.select(catalogue.load(), names)
            sets += point_sets.catalogued(instances, self._scratch, offline=self._options.offline)
        wants_delaunay = "cgal" in self._options.peers
        delaunay = programs.delaunay() if wants_delaunay else None
        if wants_delaunay and not delaunay:
            print(programs.NO_DELAUNAY, file=sys.stderr)
        return [self._peer_race(points, delaunay) for points in sets]

    def scaling(self) -> Races:
        races = [
            [
                self._emst(self._generated("uniform", count, dimensions), threads)
                for threads in self._threads
                for count in (10**6, 10**7)
            ]
            for dimensions in (2, 3)
        ]
        if self._options.huge:
            races.append([self._emst(self._generated("uniform", 10**8), self._most_threads)])
        return races

    def hostile(self) -> Races:
        sets = [self._generated(kind) for kind in ("uniform", *HOSTILE_KINDS)]
        return [[self._emst(points, threads) for threads in self._threads for points in sets]]

    def sliced(self) -> Races:
        points, threads = self._generated("uniform"), self._most_threads
        ours = [
            self._emst(
                points, threads, "--method", "sliced", "--reduction", each, name=f"emst {each}"
            )
            for each in ("bfs", "atomic")
        ]
        return [[*ours, self._library("quitefastmst", tasks.quitefastmst_tree, points, threads)]]

    def files(self) -> Races:
        points, threads = self._generated("uniform"), self._most_threads
        as_csv = functools.partial(PointSet.path, form="csv")

        def read_and_write() -> Sample:
            arguments = (as_csv(points), "-o", self._scratch / "edges.csv", "--threads", threads)
            report = programs.emst("tree", *arguments, limit=self._options.limit)
            seconds = report["seconds"]["read"] + report["seconds"]["write"]
            return Sample(seconds, report["points"], report)

        peer = self._library("numpy", tasks.numpy_loadtxt, points, None, file_of=as_csv)
        return [[Entry(points, "emst", threads, read_and_write), peer]]

    def graph(self) -> Races:
        sized = self._generated("random-graph")
        vertices = dataclasses.replace(sized, name=sized.name.replace("-2d", ""), dimensions=0)

        def solve(threads: int) -> Sample:
            arguments = ("graph", _random_graph(vertices), "--threads", threads)
            return programs.emst_solve(*arguments, limit=self._options.limit)

        ours = [Entry(vertices, "emst", n, functools.partial(solve, n)) for n in self._threads]
        peer = self._library("scipy", tasks.scipy_forest, vertices, None, file_of=_random_graph)
        return [[*ours, peer]]

    def clustering(self) -> Races:
        threads = self._most_threads
        races = []
        for dimensions in (2, 3):
            points = self._generated("clumped", dimensions=dimensions)
            tree = dataclasses.replace(points, name=f"{points.name} tree")
            labels = dataclasses.replace(points, name=f"{points.name} labels")
            races += [
                [
                    self._library("emst", tasks.emst_reachability, tree, threads),
                    self._library("quitefastmst", tasks.quitefastmst_reachability, tree, threads),
                ],
                [
                    self._library("emst", tasks.emst_labels, labels, threads),
                    self._library(
                        "fast_hdbscan", tasks.fast_hdbscan_labels, labels, threads, LABEL_TOLERANCE
                    ),
                ],
            ]
        return races


def _random_graph(vertices: PointSet) -> Path:
    """Rows u, v, weight in random order. SciPy needs distinct pairs and positive weights."""
    path = vertices.scratch / f"graph-{vertices.count}.npy"
    if not path.exists():
        random, count = np.random.default_rng(1), vertices.count
        # Stepping less than half way round a circle reaches each pair from one of its ends only.
        reach = (count - 1) // 2
        pairs = random.choice(count * reach, EDGES_PER_VERTEX * count, replace=False)
        first, step = np.divmod(pairs, reach)
        weights = 1 - random.random(len(pairs))
        np.save(path, np.column_stack([first, (first + step + 1) % count, weights]))
    return path
