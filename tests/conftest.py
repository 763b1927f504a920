"""Fixtures that the pytest suites share."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def build_dir():
    return Path(os.environ.get("EMST_BUILD_DIR", ROOT / "build" / "dev"))


@pytest.fixture(scope="session")
def data_dir():
    if not os.environ.get("EMST_DATA_DIR"):
        pytest.skip("EMST_DATA_DIR is not set")
    return Path(os.environ["EMST_DATA_DIR"])
