from typing import Any, TypeAlias

from numpy.typing import NDArray

_Array: TypeAlias = NDArray[Any]
_Layout: TypeAlias = tuple[dict[str, tuple[str, int]], int]

VERSION: str
MAX_POINTS: int
MAX_THREADS: int
METHODS: list[str]
DEVICES: list[str]
REDUCTIONS: list[str]
SELECTIONS: list[str]
EDGE: _Layout
CONDENSED_ROW: _Layout

def tree(
    points: _Array,
    count: int,
    dimensions: int,
    is_float: bool,
    method: int,
    device: int,
    reduction: int,
    threads: int,
    min_samples: int,
    allow_slow: bool,
    edges: _Array,
    core_distances: _Array,
    /,
) -> dict[str, Any]: ...
def total_length(edges: _Array, /) -> float: ...
def linkage(edges: _Array, count: int, matrix: _Array, /) -> None: ...
def cut_by_count(edges: _Array, count: int, k: int, min_size: int, labels: _Array, /) -> None: ...
def cut_by_distance(
    edges: _Array, count: int, distance: float, min_size: int, labels: _Array, /
) -> None: ...
def forest_labels(edges: _Array, count: int, round: int, labels: _Array, /) -> None: ...
def forest_rounds(edges: _Array, count: int, rounds: _Array, /) -> None: ...
def hdbscan(
    edges: _Array,
    count: int,
    min_size: int,
    max_size: int,
    epsilon: float,
    selection: int,
    allow_single: bool,
    labels: _Array,
    strengths: _Array,
    /,
) -> None: ...
def condensed_tree(edges: _Array, count: int, min_size: int, rows: _Array, /) -> int: ...
def default_threads() -> int: ...
