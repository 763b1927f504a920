"""The forests of a small set after each round, checked to be a hierarchy."""

import itertools
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..harness import point_sets
from ..harness.programs import emst
from ..harness.race import WrongResultError

POINTS = 1000


@dataclass(frozen=True)
class Hierarchy:
    points: NDArray[np.float64]
    edges: NDArray[np.intp]
    rounds: NDArray[np.intp]  # the round in which each edge joined, from 1
    labels: NDArray[np.intp]  # row r has each point's component after round r + 1


def _check_nesting(labels: NDArray[np.intp]) -> None:
    for number, (before, after) in enumerate(itertools.pairwise(labels), 2):
        components = len(set(before))
        is_nested = len(set(zip(before, after, strict=True))) == components
        if not is_nested or 2 * len(set(after)) > components:
            raise WrongResultError(f"round {number} splits a component or does not halve them")


def build(scratch: Path) -> Hierarchy:
    source, path = point_sets.generated("uniform", POINTS, scratch).path(), scratch / "forest.npy"
    count = emst("tree", source, "--method", "sliced", "--round-column", "-o", path)["rounds"]
    rows = np.load(path).astype(np.intp)
    levels = []
    for number in range(1, count + 1):
        emst("cluster", source, "--method", "sliced", "--round", number, "-o", path)
        levels.append(np.load(path).ravel())
    labels = np.array(levels, dtype=np.intp)
    _check_nesting(labels)
    return Hierarchy(np.load(source), rows[:, :2], rows[:, 3], labels)
