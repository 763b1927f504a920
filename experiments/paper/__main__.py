"""scripts/reproduce: runs every benchmark, then writes the records and figures."""

import collections
import tempfile
from pathlib import Path

from ..harness import machine, output
from ..harness.journal import Journal
from ..harness.race import Result
from . import figures, hierarchy, measures, plan, records
from .options import parse


def _summary(results: list[Result], exponents: list[dict[str, object]]) -> str:
    statuses = collections.Counter(result.status for result in results)
    sets = len({result.instance for result in results})
    counts = ", ".join(f"{count} {status}" for status, count in statuses.items())
    columns = ["method", "device", "most_points", *measures.MEASURES]
    rows = [[row[key] for key in columns] for row in exponents if row["family"] == "uniform"]
    return (
        f"Growth exponents on uniform sets:\n\n{output.table(columns, rows)}\n\n"
        f"{sets} benchmarks. Results: {counts}."
    )


def main() -> int:
    options = parse()
    facts = machine.describe()
    journal = Journal(options.out / "paper.journal", options)
    runner = plan.Runner(facts, options.limit, options.repeats)
    results: list[Result] = []
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=options.out) as folder:
        scratch = Path(folder).absolute()
        sets = plan.benchmarks(scratch, quick=options.quick, offline=options.offline)
        for number, points in enumerate(sets, 1):
            output.announce(number, len(sets), points.name)
            finished = journal.get(points.name)
            if finished is None:
                finished = runner.run(points, results)
                journal.add(points.name, finished)
            results += finished
        forests = hierarchy.build(scratch)
    exponents = measures.exponents(results)
    records.write_csv(options.out / "paper.csv", results)
    output.write_csv(options.out / "exponents.csv", exponents)
    records.write_hdf5(options.out / "paper.h5", results, facts, forests)
    figures.draw_all(options.out, results, forests, facts)
    journal.finish()
    print(_summary(results, exponents), f"Written to {options.out}")
    return output.report_faults(results)


if __name__ == "__main__":
    output.run_main(main)
