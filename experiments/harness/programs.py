"""emst and other command-line programs, as things to be timed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from . import process
from .options import DELAUNAY, program_path
from .point_sets import PointSet
from .process import RefusedError, Report, RunError
from .race import Sample


def emst(*arguments: object, limit: float = 3600) -> Report:
    try:
        return process.run([program_path(), *arguments, "--json"], limit)
    except RunError as error:
        if "allow-slow" in str(error).replace("_", "-"):
            raise RefusedError(str(error)) from error
        raise


def emst_solve(*arguments: object, limit: float) -> Sample:
    report = emst(*arguments, limit=limit)
    return Sample(report["seconds"]["solve"], report["total_length"], report)


@dataclass(frozen=True)
class Command:
    """Any program that prints {"seconds": ..., "total_length": ...}, or what emst prints."""

    name: str
    words: Sequence[str]

    @property
    def is_threaded(self) -> bool:
        return any("{threads}" in word for word in self.words)

    def solve(self, points: PointSet, threads: int, limit: float) -> Sample:
        command = [self._fill(word, points, threads) for word in self.words]
        report = process.run(command, limit, {"OMP_NUM_THREADS": str(threads)})
        try:
            seconds = report["seconds"]
            seconds = float(seconds["solve"] if isinstance(seconds, dict) else seconds)
            total = float(report["total_length"])
        except (KeyError, TypeError, ValueError) as error:
            raise RunError("its JSON needs the numbers seconds and total_length") from error
        if not 0 < seconds < math.inf:
            raise RunError(f"it reports {seconds} seconds")
        return Sample(seconds, total, {"version": report.get("version")})

    @staticmethod
    def _fill(word: str, points: PointSet, threads: int) -> str:
        numbers = {"points": points.count, "dimensions": points.dimensions, "threads": threads}
        for key, number in numbers.items():
            word = word.replace(f"{{{key}}}", str(number))
        for form in ("npy", "csv", "raw"):
            if f"{{{form}}}" in word:
                word = word.replace(f"{{{form}}}", str(points.path(form)))
        return word


def delaunay() -> Command | None:
    return Command("cgal", [str(DELAUNAY), "{raw}", "{dimensions}"]) if DELAUNAY.exists() else None


NO_DELAUNAY = "Delaunay plus Kruskal is left out: it needs CGAL (Debian's libcgal-dev)"
