"""emst cluster."""

import numpy as np
import pytest
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score

LINE = "x\n7\n0\n3\n1\n15\n"


def table(emst, *flags):
    rows = emst.run("cluster", "-", "-o", "-", "--no-header", *flags, input=LINE).stdout
    return np.loadtxt(rows.splitlines(), delimiter=",").tolist()


def test_linkage(emst):
    assert table(emst, "--linkage") == [[1, 3, 1, 2], [2, 5, 2, 3], [0, 6, 4, 4], [4, 7, 8, 5]]


@pytest.mark.parametrize(
    ("flags", "labels"),
    [
        ("--distance 2", [0, 1, 1, 1, 2]),
        ("--distance 0", [0, 1, 2, 3, 4]),
        ("--distance 2 --min-cluster-size 2", [-1, 0, 0, 0, -1]),
        ("--clusters 2", [0, 0, 0, 0, 1]),
        ("--round 0", [0, 1, 2, 3, 4]),
        ("--round 1", [0, 0, 0, 0, 0]),
    ],
)
def test_cuts(emst, flags, labels):
    assert table(emst, *flags.split()) == labels
    summary = emst.summary("cluster", "-", *flags.split(), input=LINE)
    assert (summary["clusters"], summary["noise"]) == (max(labels) + 1, labels.count(-1))


def test_distance_on_a_sphere_is_in_kilometres(emst):
    text = "lat,lon\n0,0\n0,1\n0,3\n"
    assert emst.summary("cluster", "-", "--sphere", "--distance", 112, input=text)["clusters"] == 2


def test_more_clusters_than_points(emst):
    assert "5" in emst.refusal("cluster", "-", "--clusters", 6, input=LINE)


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    ("flags", "parameters"),
    [
        ("", {}),
        ("--selection leaf", {"cluster_selection_method": "leaf"}),
        ("--max-cluster-size 30", {"max_cluster_size": 30}),
    ],
)
def test_hdbscan_agrees_with_scikit_learn(emst, flags, parameters):
    """With min_samples 1 no edges tie, so the labels must be the same."""
    emst.run("generate", "clumped", 2000, "-o", "in.npy")
    common = ["--min-cluster-size", 8, "--min-samples", 1, "--strengths", "-o", "out.csv"]
    emst.run("cluster", "in.npy", *common, *flags.split())
    labels, strengths = np.loadtxt("out.csv", delimiter=",", skiprows=1).T
    theirs = HDBSCAN(min_cluster_size=8, min_samples=1, **parameters).fit(np.load("in.npy"))
    assert adjusted_rand_score(labels, theirs.labels_) == 1
    assert strengths == pytest.approx(theirs.probabilities_)


def test_hdbscan_defaults_and_single_cluster(emst):
    emst.run("generate", "gaussian", 200, "-o", "in.npy")
    summary = emst.summary("cluster", "in.npy")
    assert (summary["clustering"], summary["min_samples"]) == ("hdbscan", 5)
    assert emst.summary("cluster", "in.npy", "--min-cluster-size", 9)["min_samples"] == 9
    summary = emst.summary("cluster", "in.npy", "--allow-single-cluster", "--epsilon", 10)
    assert (summary["clusters"], summary["noise"]) == (1, 0)
