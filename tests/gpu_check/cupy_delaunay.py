"""Times CuPy's Delaunay triangulation alone, which is a floor for any GPU route through it."""

import sys
import time

import cupy  # type: ignore[import-not-found]
from cupyx.scipy.spatial import Delaunay  # type: ignore[import-not-found]

RUNS = 5


def seconds_to_triangulate(points: object) -> float:
    cupy.cuda.Device().synchronize()
    start = time.perf_counter()
    Delaunay(points)
    cupy.cuda.Device().synchronize()
    return time.perf_counter() - start


def main() -> None:
    for count in map(int, sys.argv[1:]):
        points = cupy.random.default_rng(1).random((count, 2), dtype=cupy.float64)
        seconds_to_triangulate(points)  # compiles the kernels
        best = min(seconds_to_triangulate(points) for _ in range(RUNS))
        print(f"{count} uniform points in 2D, in device memory: {1e3 * best:.2f} ms", flush=True)


if __name__ == "__main__":
    main()
