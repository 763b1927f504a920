"""Runs the program in a fresh folder."""

import json
import subprocess

import pytest


class Program:
    def __init__(self, path):
        self.path = path

    def run(self, *arguments, status=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "input": "", **options}
        command = [self.path, *map(str, arguments)]
        result = subprocess.run(command, encoding="utf-8", timeout=300, **options)
        assert result.returncode == status, result.stderr
        return result

    def summary(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def refusal(self, *arguments, status=1, **options):
        result = self.run(*arguments, status=status, **options)
        assert not result.stdout
        return result.stderr


@pytest.fixture(scope="session")
def program_path(build_dir):
    return (build_dir / "emst").resolve()


@pytest.fixture
def emst(program_path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Program(program_path)


@pytest.fixture
def emst_hostcuda(emst, monkeypatch):
    path = emst.path.with_name("emst-hostcuda")
    if not path.exists():
        pytest.skip("built without EMST_TEST_CUDA_ON_HOST")
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    monkeypatch.setenv("OMP_WAIT_POLICY", "passive")
    return Program(path)


@pytest.fixture
def emst_drawing(emst):
    if not emst.summary("info")["pictures"]:
        pytest.skip("built without Cairo")
    return emst
