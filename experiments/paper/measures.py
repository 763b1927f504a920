"""Quantities that are read off a result's counters, and their growth with the points."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ..harness.process import Report
from ..harness.race import OK, Result

# Below this, fixed costs and the grid's border hide the growth.
LEAST_FITTED_POINTS = 3000
PAPER_METHODS = ("spiral", "sliced")


def rounds(result: Result) -> list[Report]:
    return list(result.report.get("statistics", {}).get("round", []))


def per_round(result: Result, counter: str) -> list[float]:
    return [each[counter] for each in rounds(result)]


def _worst_round(counter: str, *, per_point: bool) -> Callable[[Result], float | None]:
    """None for methods without a grid, whose counters mean something else."""

    def measure(result: Result) -> float | None:
        if result.status != OK or not result.program.startswith(PAPER_METHODS):
            return None
        return max(per_round(result, counter)) / (result.points if per_point else 1) or None

    return measure


MEASURES: dict[str, Callable[[Result], float | None]] = {
    "seconds": lambda result: result.seconds if result.status == OK else None,
    "worst_cells_per_query": _worst_round("cells_visited", per_point=True),
    "worst_distances_per_query": _worst_round("distances", per_point=True),
    "bfs_depth": _worst_round("bfs_depth", per_point=False),
    "bytes_per_point": lambda result: result.bytes_per_point,
}


def select(
    results: Iterable[Result], families: Sequence[str], method: str, device: str = "cpu"
) -> list[Result]:
    """The finished runs, smallest first."""
    chosen = [
        result
        for result in results
        if result.family in families and (result.program, result.device) == (method, device)
    ]
    return sorted((each for each in chosen if each.status == OK), key=lambda each: each.points)


def growth_exponent(results: Sequence[Result], measure: str) -> float | None:
    """The least-squares slope of log(measure) on log(points), given three sizes or more."""
    pairs = [(each.points, value) for each in results if (value := MEASURES[measure](each))]
    if len({points for points, _ in pairs}) < 3:
        return None
    points, values = np.log(pairs).T
    return float(np.polyfit(points, values, 1)[0])


def exponents(results: Sequence[Result]) -> list[dict[str, object]]:
    """A row for each family, method and device."""
    rows = []
    for family, method, device in dict.fromkeys((r.family, r.program, r.device) for r in results):
        finished = select(results, [family], method, device)
        fitted = [each for each in finished if each.points >= LEAST_FITTED_POINTS]
        if len(fitted) < 3:
            fitted = finished
        if growth_exponent(fitted, "seconds") is None:
            continue
        row: dict[str, object] = {"family": family, "method": method, "device": device}
        row |= {"least_points": fitted[0].points, "most_points": fitted[-1].points}
        for measure in MEASURES:
            exponent = growth_exponent(fitted, measure)
            row[measure] = "" if exponent is None else f"{round(exponent, 2) + 0.0:.2f}"
        rows.append(row)
    return rows
