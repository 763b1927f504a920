"""Public data sets, straight from their files, against the answers that come with the data."""

import csv
import os
from pathlib import Path

import numpy as np
import pytest

SMALL = 3000


def rows_of(table, wanted=lambda row: True):
    if not os.environ.get("EMST_DATA_DIR"):
        return [pytest.param(None, id="no-data")]
    with open(Path(os.environ["EMST_DATA_DIR"]) / table, newline="") as lines:
        rows = csv.DictReader(lines, delimiter="\t")
        return [pytest.param(row, id=row["file"]) for row in rows if wanted(row)]


def is_tsplib(row):
    return row["tsplib_length"].isdigit()


def check(program, data_dir, row, *flags):
    summary = program.summary("tree", data_dir / row["file"], "-o", "tree.npy", *flags)
    for key in ["points", "dimensions", "zero_edges"]:
        assert summary[key] == int(row[key]), key
    assert summary["total_length"] == pytest.approx(float(row["total_length"]), rel=1e-12)
    assert summary["longest_edge"] == float(row["longest_edge"])
    assert summary.get("tsplib_length") == (int(row["tsplib_length"]) if is_tsplib(row) else None)
    ends = np.load("tree.npy")[:, :2].astype(np.int64)
    assert int((ends[:, 0] * ends[:, 1]).sum()) == int(row["sum_uv"])
    return summary


@pytest.mark.parametrize("row", rows_of("expected.tsv"))
def test_no_flags(emst, data_dir, row):
    check(emst, data_dir, row)


@pytest.mark.parametrize("row", rows_of("expected.tsv", is_tsplib))
def test_other_methods(emst, data_dir, row):
    methods = ["sliced", "spiral", "brute"] if int(row["points"]) <= SMALL else ["sliced"]
    summaries = [check(emst, data_dir, row, "--method", method) for method in methods]
    assert [summary["method"] for summary in summaries] == methods
    assert len({summary["rounds"] for summary in summaries}) == 1


@pytest.mark.parametrize("method", ["adaptive", "sliced"])
@pytest.mark.parametrize("row", rows_of("expected.tsv", is_tsplib))
def test_cuda_source_on_the_host(emst_hostcuda, data_dir, row, method):
    summary = check(emst_hostcuda, data_dir, row, "--method", method, "--device", "cuda")
    assert (summary["method"], summary["device"]) == (method, "cuda")


@pytest.mark.parametrize("row", rows_of("expected-geo-explicit.tsv"))
def test_geo_and_explicit(emst, data_dir, row):
    path = data_dir / row["file"]
    if row["edge_weight_type"] == "EXPLICIT":
        assert "emst graph" in emst.refusal("tree", path)
    summary = emst.summary("tree" if row["edge_weight_type"] == "GEO" else "graph", path)
    assert summary["edges"] == int(row["points"]) - 1
    assert summary["tsplib_length"] == int(row["tsplib_length"])
