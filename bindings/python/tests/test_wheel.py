"""The wheel in a fresh environment outside the checkout, where it has NumPy and nothing else."""

from __future__ import annotations

import ast
import inspect
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from samples import REPOSITORY, outside

from cube_rs import _native


@pytest.fixture(scope="module")
def python(tmp_path_factory: pytest.TempPathFactory) -> Path:
    [wheel] = outside("CUBE_WHEELS").glob("cube_rs-*-abi3-*.whl")
    home = tmp_path_factory.mktemp("fresh")
    venv.create(home)
    pip = [sys.executable, "-m", "pip", "--python", home / "bin/python"]
    subprocess.run([*pip, "install", "--quiet", "--no-compile", wheel], check=True)
    return home / "bin/python"


def output(*words: object) -> str:
    run = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)
    return run.stdout + run.stderr


def test_it_reproduces_the_corpus(python, corpus, folder):
    script = shutil.copy(Path(__file__).with_name("compare_corpus.py"), folder)
    tables = [table.read_text() for table in corpus.glob("expected/*.values.tsv")]
    count = sum(len(table.splitlines()) - 2 for table in tables)
    assert count > 1000
    assert output(python, "-I", script, corpus) == f"{count}\n"


def test_it_brings_the_program(python, folder):
    csv = output(python.with_name("cube"), "dump", "runs/n2", "-c", "1", "--format", "csv")
    assert csv == "callpath,parent,time,visits,region\n1,0,14,20,solve\n"


@pytest.mark.parametrize(
    "method, package",
    [("to_pandas", "pandas"), ("to_hatchet", "llnl-hatchet"), ("explore", "anywidget")],
)
def test_it_names_a_missing_package(python, folder, method, package):
    code = f"import cube_rs; cube_rs.open('runs/n2').{method}()"
    assert output(python, "-c", code).endswith(f"pip install {package}\n")


def test_it_has_types_that_match_the_extension(python, folder):
    assert list(python.parent.parent.glob("lib/*/site-packages/cube_rs/py.typed"))
    stubs = ast.parse((REPOSITORY / "bindings/python/cube_rs/_native.pyi").read_text())
    declared = {node.name: node for node in stubs.body if hasattr(node, "name")}
    assert {name for name in declared if name[0] != "_"} == {*_native.__all__} - {"__version__"}
    for name, node in declared.items():
        if isinstance(node, ast.FunctionDef):
            parameters = inspect.signature(getattr(_native, name)).parameters
            assert [it.arg for it in node.args.args + node.args.kwonlyargs] == list(parameters)
        elif name[0] != "_":
            members = {it.name for it in node.body if hasattr(it, "name") and it.name[0] != "_"}
            assert members == {it for it in vars(getattr(_native, name)) if it[0] != "_"}
