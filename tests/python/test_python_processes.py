"""Signals, threads and child processes."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import emst
import numpy as np
import pytest
from numpy.testing import assert_array_equal

POINTS = np.random.default_rng(0).random((50_000, 2))


def test_ctrl_c_from_a_thread_that_needs_the_gil():
    hours_of_work = np.random.default_rng(1).random((3_000_000, 2))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    interrupter = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    try:
        with pytest.raises(KeyboardInterrupt):
            interrupter.start()
            emst.tree(hours_of_work, method="brute", threads=2)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert emst.tree([[0, 0], [3, 4]]).total_length == 5


def test_warnings_from_the_library_reach_python():
    crowded = np.vstack([POINTS, [1e9, 1e9]])
    with pytest.raises(ValueError, match="adaptive"):
        emst.tree(
            np.vstack([np.random.default_rng(2).random((10**6, 2)), crowded]), method="sliced"
        )
    with pytest.raises(RuntimeWarning, match="adaptive"), warnings.catch_warnings():
        warnings.simplefilter("error")
        emst.tree(crowded, method="sliced", allow_slow=True)


def test_several_threads_at_once():
    expected = emst.tree(POINTS).edges
    with ThreadPoolExecutor(3) as pool:
        for tree in pool.map(emst.tree, [POINTS] * 3):
            assert_array_equal(tree.edges, expected)


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_child_processes(start_method):
    options = {"threads": 2, "min_samples": 5, "device": "cpu"}
    expected = emst.tree(POINTS, **options)
    with multiprocessing.get_context(start_method).Pool(1) as pool:
        found = pool.apply_async(emst.tree, (POINTS,), options).get(timeout=120)
    assert_array_equal(found.edges, expected.edges)


def test_only_numpy_is_needed():
    script = """
import sys
sys.modules.update(sklearn=None, scipy=None, matplotlib=None)
from emst import *
print(tree([[0], [1], [9]]).cut(2))
from emst import HDBSCAN
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "[0 0 1]\n"
    assert "emst.HDBSCAN needs scikit-learn" in result.stderr
