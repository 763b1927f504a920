"""The calls of Python libraries that are timed. Run as a module, it serves a Worker.

A task prepares its input, off the clock, and returns the call to time and the way to get a total
from that call's result. Each library gets the type and layout of input that suits it best.
"""

import importlib
import importlib.metadata
import json
import os
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

# Both count the point itself, as emst does. The peers here do not, and get one less.
MIN_SAMPLES = 10
MIN_CLUSTER_SIZE = 10

Timed = tuple[Callable[[], Any], Callable[[Any], Any]]
library = importlib.import_module


def _clustered_points(fitted: Any) -> Any:
    return np.count_nonzero(fitted.labels_ >= 0)


def quitefastmst_tree(path: str, threads: int, min_samples: int = 1) -> Timed:
    peer, points = library("quitefastmst"), np.load(path)
    peer.omp_set_num_threads(threads)
    neighbours = min_samples - 1
    return lambda: peer.mst_euclid(points, M=neighbours), lambda tree: tree[0].sum()


def quitefastmst_reachability(path: str, threads: int) -> Timed:
    return quitefastmst_tree(path, threads, MIN_SAMPLES)


def mlpack_tree(path: str, _threads: int) -> Timed:
    peer, points = library("mlpack"), np.load(path)
    return lambda: peer.emst(input_=points), lambda tree: tree["output"][:, 2].sum()


def fast_hdbscan_tree(path: str, threads: int) -> Timed:
    """Reachability by the nearest other point is plain distance. Its edges come unsorted."""
    peer, points = library("fast_hdbscan.hdbscan"), np.load(path).astype(np.float32)
    library("numba").set_num_threads(threads)

    def solve() -> Any:
        edges = peer.compute_minimum_spanning_tree(points, min_samples=1)[0]
        return edges[np.argsort(edges[:, 2])]

    return solve, lambda edges: edges[:, 2].sum(dtype=np.float64)


def fast_hdbscan_labels(path: str, threads: int) -> Timed:
    points = np.load(path).astype(np.float32)
    library("numba").set_num_threads(threads)
    model = library("fast_hdbscan").HDBSCAN(
        min_cluster_size=MIN_CLUSTER_SIZE, min_samples=MIN_SAMPLES - 1
    )
    return lambda: model.fit(points), _clustered_points


def emst_reachability(path: str, threads: int) -> Timed:
    emst, points = library("emst"), np.load(path)
    return (
        lambda: emst.tree(points, device="cpu", threads=threads, min_samples=MIN_SAMPLES),
        lambda tree: tree.total_length,
    )


def emst_labels(path: str, threads: int) -> Timed:
    points = np.load(path)
    model = library("emst").HDBSCAN(
        min_cluster_size=MIN_CLUSTER_SIZE, min_samples=MIN_SAMPLES, n_jobs=threads, device="cpu"
    )
    return lambda: model.fit(points), _clustered_points


def numpy_loadtxt(path: str, _threads: int) -> Timed:
    return lambda: np.loadtxt(path, delimiter=","), len


def scipy_forest(path: str, _threads: int) -> Timed:
    rows = np.load(path)
    ends = rows[:, :2].T.astype(np.int32)
    shape = (int(ends.max()) + 1,) * 2
    matrix = library("scipy.sparse").csr_matrix((rows[:, 2], tuple(ends)), shape=shape)
    solve = library("scipy.sparse.csgraph").minimum_spanning_tree
    return lambda: solve(matrix, overwrite=True), lambda forest: forest.sum()


def serve(package: str) -> None:
    # Whatever a library prints must not be taken for an answer.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    version = importlib.metadata.version(package)
    for line in sys.stdin:
        task, path, threads = json.loads(line)
        call, total_of = globals()[task](path, threads)
        start = time.perf_counter()
        result = call()
        seconds = time.perf_counter() - start
        answer = {"seconds": seconds, "total": float(total_of(result)), "version": version}
        del call, result
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
