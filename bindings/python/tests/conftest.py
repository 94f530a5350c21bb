from __future__ import annotations

import subprocess
from pathlib import Path

import pytest
from samples import REPOSITORY, outside, write_run

import cube_rs


@pytest.fixture
def corpus() -> Path:
    return outside("CUBE_CORPUS", REPOSITORY.parent / "shared/corpus")


@pytest.fixture(scope="session")
def measured(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A folder with `hybrid.cubex` and `offload.cubex`, as tests/testkit/src/programs.rs has them."""
    folder = tmp_path_factory.mktemp("measured")
    subprocess.run([outside("CUBE_REPORT_WRITER"), folder], check=True)
    return folder


@pytest.fixture
def hybrid(measured: Path) -> cube_rs.Report:
    return cube_rs.open(measured / "hybrid.cubex")


@pytest.fixture
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """The working folder, with the experiments `runs/n2`, `runs/n4` and `runs/n8`."""
    monkeypatch.chdir(tmp_path)
    for ranks in (2, 4, 8):
        Path(f"runs/n{ranks}").mkdir(parents=True)
        write_run(f"runs/n{ranks}/profile.cubex", ranks)
    return tmp_path


@pytest.fixture
def report(folder: Path) -> cube_rs.Report:
    return cube_rs.open("runs/n2")
