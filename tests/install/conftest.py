"""Fixtures for using emst as other projects do, from outside the checkout."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def shell(tmp_path_factory):
    """Runs a command in an empty folder, and returns what it printed."""
    folder = tmp_path_factory.mktemp("elsewhere")
    inherited = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}

    def run(*command, **environment):
        result = subprocess.run(
            [str(word) for word in command],
            cwd=folder,
            env=inherited | {key: str(value) for key, value in environment.items()},
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return run


@pytest.fixture(scope="session")
def prefix(build_dir, shell, tmp_path_factory):
    """The build, installed and then moved: nothing in it may depend on where it is."""
    folder = tmp_path_factory.mktemp("install")
    shell("cmake", "--install", build_dir.resolve(), "--prefix", folder / "first")
    return Path(shutil.move(folder / "first", folder / "moved"))
