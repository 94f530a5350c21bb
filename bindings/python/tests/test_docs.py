"""Runs the examples of the manual."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import duckdb
from samples import REPOSITORY, cube

SPEC = """<metrics><metric><uniq_name>time</uniq_name><dtype>DOUBLE</dtype>
<metric type="PREDERIVED_EXCLUSIVE"><uniq_name>mpi</uniq_name><dtype>DOUBLE</dtype><cubepl>
{ ${t} = 0;
  if (${cube::region::paradigm}[${calculation::region::id}] eq "mpi") { ${t} = metric::time(e); };
  return ${t}; }
</cubepl></metric></metric></metrics>"""


def examples(page: str, language: str) -> list[str]:
    text = (REPOSITORY / "docs" / page).read_text()
    blocks = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert blocks
    return blocks


def test_python(folder):
    Path("mpi.spec").write_text(SPEC)
    shutil.copy(REPOSITORY / "cube-trace/tests/formats/sample.paje", "run.paje")
    session = "\n".join(examples("python.md", "pycon"))
    test = doctest.DocTestParser().get_doctest(session, {}, "python.md", None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test).failed == 0


def test_export(folder):
    for line in "".join(examples("export.md", "sh")).splitlines():
        cube(*shlex.split(line, comments=True)[1:])
    totals, slowest = (duckdb.sql(sql).fetchall() for sql in examples("export.md", "sql"))
    assert totals == [("n2", 19), ("n4", 38), ("n8", 76)]
    assert slowest[0] == ("main/solve", "n2", 8 / 7)
    assert [Path("n2.folded").read_text()] == examples("export.md", "text")
