"""emst graph and emst verify."""

import json
from pathlib import Path

import numpy as np
import pytest


def edge_rows(edges):
    return edges.replace("-", ",").replace(":", ",").replace(" ", "\n") + "\n"


@pytest.mark.parametrize(
    ("edges", "weight", "trees", "rounds"),
    [
        ("0-1:4 0-2:4 1-2:2 1-3:3 2-3:1 2-4:5 3-4:3 3-5:2 4-5:6", 12, 1, 1),
        ("A-B:4 A-C:2 B-C:1 B-D:5 C-D:8 C-E:10 D-E:2", 10, 1, 2),
        ("0-1:1 2-3:2", 3, 2, 1),
    ],
)
def test_known_graphs(emst, edges, weight, trees, rounds):
    summary = emst.summary("graph", "-", input=edge_rows(edges))
    assert (summary["total_length"], summary["trees"], summary["rounds"]) == (weight, trees, rounds)


def test_the_forest_keeps_the_names_and_has_the_rounds(emst):
    text = "from,to,cost\nA,B,-1\nB,A,7\nB,B,-9\nC,D,0\nB,C,2.5\n"
    rows = emst.run("graph", "-", "-o", "-", "--round-column", "--no-header", input=text).stdout
    assert rows == "A,B,-1,1\nC,D,0,1\nB,C,2.5,2\n"


def test_a_total_past_the_largest_double_is_still_json(emst):
    assert emst.summary("graph", "-", input="0,1,1.5e308\n1,2,1.5e308\n")["total_length"] is None


@pytest.mark.parametrize("name", ["tree.csv", "tree.tsv.gz", "tree.npy", "tree.h5"])
@pytest.mark.parametrize("flags", [[], ["--sphere"], ["--min-samples", 4]])
def test_our_own_trees_pass(emst, name, flags):
    emst.run("generate", "clumped", 500, "-o", "in.npy")
    total = emst.summary("tree", "in.npy", "-o", name, "--round-column", *flags)["total_length"]
    summary = emst.summary("verify", "in.npy", name, *flags)
    assert summary["valid"] and summary["total_length"] == summary["minimal_length"] == total


@pytest.mark.parametrize(
    ("edges", "fault", "words", "flags"),
    [
        ("3-2 2-0 1-3", "none", "", None),
        ("0-1 0-2", "count", "points 0 and 3", None),
        ("0-1 1-0 2-3", "cycle", "(1, 0)", None),
        ("0-1 0-2 0-3", "not-minimal", "(0, 3)", ["--tolerance", 0.3]),
        ("1-2 1-3 2-4", "index", "--one-based", ["--one-based"]),
        ("0-1:4 0-2:4 1-3:4", "length", "its square", ["--ignore-lengths"]),
    ],
)
def test_verdicts(emst, edges, fault, words, flags):
    Path("square.csv").write_text("x,y\n0,0\n2,0\n0,2\n2,2\n")
    Path("edges.csv").write_text(edge_rows(edges))
    result = emst.run("verify", "square.csv", "edges.csv", "--json", status=int(fault != "none"))
    assert json.loads(result.stdout)["fault"] == fault and words in result.stderr
    if flags:
        assert emst.summary("verify", "square.csv", "edges.csv", *flags)["valid"]


def test_the_replacement_is_in_the_json(emst):
    Path("line.csv").write_text("x\n0\n10\n11\n")
    flags = ["--one-based", "--edge-columns", "a,b"]
    summary = emst.summary(
        "verify", "line.csv", "-", *flags, input="w,a,b\n5,1,2\n5,3,1\n", status=1
    )
    assert (summary["position"], summary["edge"]) == (1, {"u": 3, "v": 1, "length": 11})
    assert summary["replacement"] == {"u": 2, "v": 3, "length": 1}
    assert (summary["total_length"], summary["minimal_length"]) == (21, 11)


def test_a_float32_program(emst):
    points = 1000 + np.random.default_rng(1).random((3000, 2))
    np.save("double.npy", points)
    np.save("float.npy", points.astype(np.float32))
    emst.run("tree", "float.npy", "-o", "tree.csv")
    assert "--float32" in emst.run("verify", "double.npy", "tree.csv", status=1).stderr
    assert emst.summary("verify", "double.npy", "tree.csv", "--float32")["valid"]
