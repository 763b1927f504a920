"""The figures. A method has the same colour in all of them."""

import functools
import math
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..harness.process import Report
from ..harness.race import OK, Result
from . import measures
from .hierarchy import Hierarchy
from .plan import LARGEST, REAL_FAMILIES

Results = Sequence[Result]

COLOURS = {
    "prim": "#777777",
    "spiral": "#d55e00",
    "spiral-atomic": "#8c3d00",
    "delaunay": "#cc79a7",
    "sliced-sequential": "#56b4e9",
    "sliced": "#0072b2",
    "sliced-atomic": "#e69f00",
    "adaptive": "#009e73",
}
PHASES = ("transfer", "index", "neighbour", *measures.ROUND_STEPS, "sort")


def _panels(
    titles: Sequence[str], rows: int = 1, *, share_y: bool = False
) -> tuple[Figure, list[Axes]]:
    columns = len(titles) // rows
    figure = Figure(figsize=(max(8, 5 * columns), 0.8 + 3.6 * rows), layout="constrained")
    panels = list(figure.subplots(rows, columns, sharey=share_y, squeeze=False).flat)
    for panel, title in zip(panels, titles, strict=True):
        panel.set_title(title)
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(color="0.9")
        panel.set_axisbelow(True)
    return figure, panels


def _legend(panel: Axes, title: str | None = None) -> None:
    if panel.get_legend_handles_labels()[0]:
        panel.legend(title=title, fontsize="small", framealpha=0.8)


def _name(result: Result) -> str:
    if result.device == "cuda":
        return f"{result.program}, CUDA"
    return result.program + (f", {result.threads} threads" if result.threads != 1 else "")


def _against_points(
    panel: Axes,
    runs: Results,
    measure: Callable[[Result], float | None],
    style: str,
    *,
    colour: str,
    label: str,
) -> None:
    if runs:
        values = [measure(run) or math.nan for run in runs]
        size = 4 if "-" in style else 3 if style in "o^" else 5
        panel.loglog(
            [run.points for run in runs], values, style, ms=size, color=colour, label=label
        )
    panel.set_xlabel("points")


def time_against_points(results: Results) -> Figure:
    figure, (uniform, real) = _panels(["Uniform sets", "TSPLIB and National instances"])
    for device, line, marker in (("cpu", "-", "o"), ("cuda", "--", "^")):
        for method, colour in COLOURS.items():
            if runs := measures.select(results, ["uniform"], method, device):
                plot = functools.partial(_against_points, colour=colour, label=_name(runs[0]))
                plot(uniform, runs, lambda run: run.seconds, marker + line)
                runs = measures.select(results, REAL_FAMILIES, method, device)
                plot(real, runs, lambda run: 1e6 * run.seconds / run.points, marker)
    uniform.set_ylabel("seconds")
    real.set_ylabel("microseconds a point")
    uniform.legend(fontsize="small", loc="lower right")
    uniform.set_ylim(bottom=uniform.get_ylim()[0] / 5)
    return figure


def _phase_seconds(result: Result, phase: str) -> float:
    counters, key = result.report["statistics"], f"{phase}_seconds"
    return float(counters[key] if key in counters else sum(measures.per_round(result, key)))


def time_by_phase(results: Results) -> Figure:
    uniform = [each for each in results if each.family == "uniform" and each.status == OK]
    largest = max((each.points for each in uniform), default=0)
    runs = [each for each in uniform if each.points == largest and measures.rounds(each)]
    # The quadratic baseline would flatten every other bar.
    runs = [each for each in runs if not each.program.startswith("spiral")]
    figure, (panel,) = _panels([f"Time by phase, {largest:,} uniform points"])
    names, ends = [_name(run) for run in runs], np.zeros(len(runs))
    for number, phase in enumerate(PHASES):
        seconds = np.array([_phase_seconds(run, phase) for run in runs])
        if seconds.any():
            panel.barh(names, seconds, 0.6, ends, color=colormaps["Set2"](number), label=phase)
        ends += seconds
    panel.barh(
        names, np.array([run.seconds for run in runs]) - ends, 0.6, ends, color="0.8", label="other"
    )
    panel.set_xlabel("seconds")
    _legend(panel)
    return figure


def _by_round(panel: Axes, runs: Results, by_round: measures.ByRound) -> None:
    for run in runs:
        values = by_round(run)
        colour = colormaps["viridis"](0.9 * (6 - math.log10(run.points)) / 3)
        rounds = range(1, len(values) + 1)
        panel.semilogy(rounds, values, "o-", markersize=4, color=colour, label=f"{run.points:,}")
    panel.set_xlabel("Borůvka round")
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))


def cells_by_round(results: Results) -> Figure:
    titles = [f"{method}, uniform sets" for method in measures.PAPER_METHODS]
    figure, panels = _panels([*titles, "", ""], rows=2, share_y=True)
    for column, method in enumerate(("spiral", "sliced-sequential")):
        runs = measures.select(results, ["uniform"], method)
        _by_round(panels[column], runs, measures.cells_per_query)
        _by_round(panels[2 + column], runs, measures.cells_per_point)
    panels[0].set_ylabel("cells visited per query")
    panels[2].set_ylabel("cells visited per point, searching or not")
    _legend(panels[1], "points")
    return figure


def bfs_depth(results: Results) -> Figure:
    figure, (panel,) = _panels(["Depth of the BFS, uniform sets"])
    _by_round(panel, measures.select(results, ["uniform"], "sliced"), measures.bfs_depth)
    panel.set_ylabel("levels of the deepest tree")
    _legend(panel, "points")
    return figure


def breakdown(results: Results) -> Figure:
    counters = ("cells", "distances")
    figure, panels = _panels([f"sliced: {each} per query" for each in counters], share_y=True)
    for panel, counter in zip(panels, counters, strict=True):
        for number, family in enumerate((*LARGEST, *REAL_FAMILIES)):
            runs = measures.select(results, [family], "sliced-sequential")
            style = {"tsplib": "+", "national": "x"}.get(family, "o-")
            measure = measures.MEASURES[f"{counter}_per_query"]
            _against_points(panel, runs, measure, style, colour=f"C{number}", label=family)
    panels[0].set_ylabel("mean over the queries, in the worst round")
    _legend(panels[0])
    return figure


def forests(hierarchy: Hierarchy) -> Figure:
    columns, box = 3, (-0.02, 1.02)
    rows = math.ceil(len(hierarchy.labels) / columns)
    figure = Figure(figsize=(10, 3.5 * rows), layout="constrained")
    for number, labels in enumerate(hierarchy.labels, 1):
        panel = figure.add_subplot(rows, columns, number)
        edges = hierarchy.edges[hierarchy.rounds <= number]
        colours = colormaps["tab10"](labels[edges[:, 0]] % 10)
        panel.add_collection(LineCollection(list(hierarchy.points[edges]), colors=colours, lw=1))
        trees = len(set(labels))
        title = f"Round {number}: " + (f"{trees} trees" if trees > 1 else "the tree")
        panel.set(xlim=box, ylim=box, aspect=1, xticks=[], yticks=[], title=title)
    return figure


def draw_all(folder: Path, results: Results, hierarchy: Hierarchy, machine: Report) -> None:
    timed = {"time": time_against_points(results), "phases": time_by_phase(results)}
    hardware = ", ".join(filter(None, (machine["processor"], machine["gpu"])))
    for figure in timed.values():
        figure.supxlabel(hardware, fontsize="small", color="0.4", parse_math=False)
    counted = {
        "cells": cells_by_round(results),
        "breakdown": breakdown(results),
        "bfs-depth": bfs_depth(results),
        "hierarchy": forests(hierarchy),
    }
    for name, figure in (timed | counted).items():
        figure.savefig(folder / f"{name}.png", dpi=100)
