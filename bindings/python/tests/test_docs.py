"""Runs the examples of the manual."""

import doctest
import re
import shlex
import shutil
import sys
from pathlib import Path

import duckdb
from samples import REPOSITORY, cube

import cube_rs

SPEC = """<metrics><metric><uniq_name>time</uniq_name><dtype>DOUBLE</dtype>
<metric type="PREDERIVED_EXCLUSIVE"><uniq_name>mpi</uniq_name><dtype>DOUBLE</dtype><cubepl>
{ ${t} = 0;
  if (${cube::region::paradigm}[${calculation::region::id}] eq "mpi") { ${t} = metric::time(e); };
  return ${t}; }
</cubepl></metric></metric></metrics>"""


def examples(page: str, language: str) -> list[str]:
    text = (REPOSITORY / "docs/guides" / page).read_text()
    blocks = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert blocks
    return blocks


def test_python(folder):
    Path("mpi.spec").write_text(SPEC)
    shutil.copy(REPOSITORY / "cube-trace/tests/formats/sample.paje", "run.paje")
    session = "\n".join(examples("python.md", "pycon"))
    test = doctest.DocTestParser().get_doctest(session, {}, "python.md", None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test).failed == 0


def test_the_examples_of_the_reference(measured, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in re.findall(r"^    cube (sample .*)", cube_rs.__doc__, re.MULTILINE):
        cube(*line.split())
    shutil.copytree(measured / "traced", "traced")
    names = {
        "cube_rs": cube_rs,
        "report": cube_rs.open("run"),
        "trace": cube_rs.open_trace("traced"),
    }
    modules = [module for name, module in sys.modules.items() if name.startswith("cube_rs")]
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    for module in modules:
        for test in doctest.DocTestFinder().find(module, globs=names):
            runner.run(test)
    assert (runner.failures, runner.tries > 30) == (0, True)


def test_export(folder):
    for line in "".join(examples("export.md", "sh")).splitlines():
        cube(*shlex.split(line, comments=True)[1:])
    totals, slowest = (duckdb.sql(sql).fetchall() for sql in examples("export.md", "sql"))
    assert totals == [("n2", 19), ("n4", 38), ("n8", 76)]
    assert slowest[0] == ("main/solve", "n2", 8 / 7)
    assert [Path("n2.folded").read_text()] == examples("export.md", "text")
