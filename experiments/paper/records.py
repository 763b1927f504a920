"""Writes paper.csv and paper.h5, whose layouts paper-repro.md describes."""

from collections.abc import Sequence
from pathlib import Path

import h5py  # type: ignore[import-untyped]
import numpy as np

from ..harness import output
from ..harness.process import Report
from ..harness.race import Result
from . import measures
from .hierarchy import Hierarchy

FORMAT_VERSION = 1


def _row(result: Result) -> dict[str, object]:
    return {
        "instance": result.instance,
        "family": result.family,
        "points": result.points,
        "method": result.program,
        "device": result.device,
        "threads": result.threads,
        **output.time_columns(result),
        "total_length": "" if result.total is None else f"{result.total:.12g}",
        "rounds": result.report.get("rounds"),
        **{
            name: output.rounded(measure(result), 5 if name == "bfs_depth" else 3)
            for name, measure in measures.MEASURES.items()
            if name != "seconds"
        },
        "note": result.note,
    }


def write_csv(path: Path, results: Sequence[Result]) -> None:
    output.write_csv(path, [_row(result) for result in results])


def _round_table(rounds: Sequence[Report]) -> np.ndarray:
    fields = [(name, "f8" if name.endswith("seconds") else "u8") for name in rounds[0]]
    return np.array([tuple(each.values()) for each in rounds], dtype=fields)


def write_hdf5(path: Path, results: Sequence[Result], machine: Report, forests: Hierarchy) -> None:
    with h5py.File(path, "w") as file:
        file.attrs["format_version"] = FORMAT_VERSION
        file.create_group("hardware").attrs.update(machine)
        for name, array in vars(forests).items():
            file[f"hierarchy/{name}"] = array
        for result in results:
            run = file.create_group(f"runs/{result.instance}/{result.program}/{result.device}")
            run.attrs.update(points=result.points, threads=result.threads, status=result.status)
            counters = result.report.get("statistics", {})
            run.attrs.update({key: value for key, value in counters.items() if key != "round"})
            run["seconds"] = np.array(result.times, dtype=np.float64)
            if rounds := measures.rounds(result):
                run["rounds"] = _round_table(rounds)
