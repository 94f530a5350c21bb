"""The real Extra-P on reports that we wrote."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest
from samples import outside

import cube_rs


def test_it_finds_the_model_behind_our_reports(tmp_path):
    for ranks in (2, 4, 8, 16, 32):
        run = tmp_path / f"app.p{ranks}.r1"
        run.mkdir()
        with cube_rs.Writer(run / "profile.cubex", compress=ranks > 8) as writer:
            writer.add_metric("time", unit="sec")
            writer.add_callpath("solve", writer.add_callpath("main"))
            for rank in range(ranks):
                writer.add_location(rank)
            writer.write("time", np.tile([[1], [5 + 3 * ranks**2]], ranks))

    code = "from extrap.extrap.extrapcmd import main; main()"
    words = [sys.executable, "-c", code, "--cube", tmp_path, "--print", "{callpath}: {model}"]
    environment = {**os.environ, "PYTHONPATH": str(outside("CUBE_EXTRAP"))}
    models = subprocess.check_output(words, env=environment, text=True)
    found = re.search(r"main->solve: (\S+) \+ (\S+) \* p\^\(2\)$", models, re.MULTILINE)
    assert found, models
    assert [float(number) for number in found.groups()] == pytest.approx([5, 3])
