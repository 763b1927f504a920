"""Pictures, judged by their pixels."""

import os
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

SMALL = ["--picture-size", 400, "--title", ""]


def coloured(path):
    """Text is grey, so what has a hue is data."""
    return np.ptp(imread(path)[..., :3], axis=2) > 0.05


def hues(path):
    pixels = imread(path)[..., :3]
    pixels = pixels[np.ptp(pixels, axis=2) > 0.2]
    return set((3 * pixels.argmax(axis=1) + pixels.argmin(axis=1)).tolist())


def test_the_tree_is_drawn_upright(emst_drawing):
    emst_drawing.run("tree", "-", "-o", "ell.png", *SMALL, input="x,y\n0,0\n1,0\n0,1\n")
    rows, columns = np.nonzero(coloured("ell.png"))
    assert np.ptp(rows) == pytest.approx(np.ptp(columns), abs=2) and np.ptp(rows) > 300
    assert ((columns < columns.min() + 6) | (rows > rows.max() - 6)).all()


@pytest.mark.parametrize("count", [300, 40000])
def test_components_and_clusters_get_their_own_colours(emst_drawing, count):
    points = np.random.default_rng(1).random((count, 2))
    points[::2, 0] += 2
    np.save("in.npy", points)
    emst_drawing.run("cluster", "in.npy", "--clusters", 2, "-o", "two.png", *SMALL)
    emst_drawing.run(
        "tree", "in.npy", "--round", 99, "-o", "one.png", "--rounds-picture", "all.png", *SMALL
    )
    assert [len(hues(name)) for name in ["one.png", "two.png", "all.png"]] == [1, 2, 6]
    assert coloured("one.png")[:, 170:230].any() and not coloured("two.png")[:, 170:230].any()


def test_a_tight_cluster_is_more_than_a_speck(emst_drawing):
    emst_drawing.run("generate", "far-clusters", "1e5", "-o", "in.npy")
    emst_drawing.run("cluster", "in.npy", "--clusters", 100, "-o", "a.png", "--title", "")
    assert coloured("a.png").sum() > 100 * 25


def test_a_tilted_plane_is_seen_face_on(emst_drawing):
    random = np.random.default_rng(1)
    basis = np.linalg.qr(random.normal(size=(6, 2)))[0].T
    np.save("in.npy", 1e200 * (random.random((3000, 2)) * [2, 1]) @ basis)
    emst_drawing.run("tree", "in.npy", "-o", "plane.png", *SMALL)
    rows, columns = np.nonzero(coloured("plane.png"))
    assert np.ptp(columns) / np.ptp(rows) == pytest.approx(2, rel=0.1)


def test_an_edge_over_the_date_line_does_not_cross_the_map(emst_drawing):
    text = "lat,lon\n0,170\n0,-170\n-60,0\n"
    emst_drawing.run("tree", "-", "--sphere", "--round", 1, "-o", "map.png", *SMALL, input=text)
    drawn = coloured("map.png")
    equator = drawn[np.nonzero(drawn)[0].min() + 1]
    assert equator[:6].all() and equator[-6:].all() and not equator[100:300].any()


@pytest.mark.parametrize(
    "text", ["x,y\n2,2\n", "x,y,z\n2,2,2\n2,2,2\n", "x\n5\n7\n", "x,y\n0,0\n0,1e-300\n"]
)
def test_degenerate_sets_are_visible(emst_drawing, text):
    emst_drawing.run("tree", "-", "-o", "a.png", "--rounds-picture", "b.png", *SMALL, input=text)
    assert coloured("a.png").any() and coloured("b.png").any()


def test_a_title_stays_text(emst_drawing):
    title = os.fsdecode(b"<script>&\xff\xef\xbf\xbe%n" + "é".encode() * 300)
    emst_drawing.run("tree", "-", "-o", "a.svg", "--title", title, input="x,y\n0,0\n3,4\n")
    assert ElementTree.parse("a.svg").getroot().tag.endswith("svg")
    assert "<script" not in Path("a.svg").read_text()


def test_a_large_svg_is_of_a_sane_size(emst_drawing):
    emst_drawing.run("generate", "uniform", "1e6", "-o", "in.npy")
    emst_drawing.run("tree", "in.npy", "-o", "a.svg")
    assert 1e5 < os.path.getsize("a.svg") < 1e7
