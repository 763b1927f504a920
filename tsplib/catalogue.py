"""Reads catalogue.tsv, whose columns README.md describes."""

import csv
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TypeVar

CATALOGUE = Path(__file__).with_name("catalogue.tsv")
ABSENT = "-"

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Instance:
    file: str
    collection: str
    points: int
    dimensions: int | None
    total_length: float | None
    sum_uv: int | None
    tsplib_length: int | None
    best_tour: int | None
    size: int
    sha256: str
    addresses: tuple[str, ...]

    @property
    def name(self) -> str:
        """Some .vrp files share their stem with a .tsp file, so they keep their ending."""
        path = PurePosixPath(self.file)
        return path.name if path.suffix == ".vrp" else path.stem


def _optional(convert: Callable[[str], _Value], text: str) -> _Value | None:
    return None if text == ABSENT else convert(text)


def load(path: Path = CATALOGUE) -> list[Instance]:
    with path.open(newline="", encoding="utf-8") as stream:
        return [
            Instance(
                file=row["file"],
                collection=row["collection"],
                points=int(row["points"]),
                dimensions=_optional(int, row["dimensions"]),
                total_length=_optional(float, row["total_length"]),
                sum_uv=_optional(int, row["sum_uv"]),
                tsplib_length=_optional(int, row["tsplib_length"]),
                best_tour=_optional(int, row["best_tour"]),
                size=int(row["bytes"]),
                sha256=row["sha256"],
                addresses=tuple(row[key] for key in ("address", "mirror") if row[key] != ABSENT),
            )
            for row in csv.DictReader(stream, delimiter="\t")
        ]


def select(instances: Sequence[Instance], names: Iterable[str]) -> list[Instance]:
    """The instances with these names or in these collections. Raises LookupError for others."""
    chosen: list[Instance] = []
    for name in names:
        found = [each for each in instances if name in (each.name, each.collection)]
        if not found:
            raise LookupError(f"{name!r} is neither an instance nor a collection of the catalogue")
        chosen += found
    return list(dict.fromkeys(chosen))
