"""The experiments are run from the checkout, not installed."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))


@pytest.fixture
def program(build_dir, monkeypatch):
    path = (build_dir / "emst").absolute()
    monkeypatch.setenv("EMST_PROGRAM", str(path))
    return path


@pytest.fixture
def start(program, tmp_path):
    """Starts a module of the experiments, offline, with `data` as its only instances."""

    def start_module(module, *arguments, data=tmp_path / "nothing", emst=program):
        return subprocess.Popen(
            [sys.executable, "-m", f"experiments.{module}", "--quick", "--offline"]
            + ["--out", str(tmp_path / "out"), *map(str, arguments)],
            cwd=ROOT,
            env=os.environ | {"EMST_DATA_DIR": str(data), "EMST_PROGRAM": str(emst)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return start_module
