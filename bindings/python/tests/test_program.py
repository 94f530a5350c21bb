"""The console script behaves as the native program does."""

import os
import signal
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

from samples import CUBE, cube, write_chain

import cube_rs


def test_exit_statuses(folder):
    assert cube("--version").stdout == f"cube {cube_rs.__version__}\n"
    assert cube("info", "absent.cubex", status=1).stderr.startswith("cube: error: absent.cubex")
    assert "--nonsense" in cube("info", "--nonsense", status=2).stderr


def test_a_closed_pipe_is_no_error(folder):
    write_chain("long.cubex", 20_000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([CUBE, "export", "long.cubex"], **pipes) as program:
        assert program.stdout.readline().startswith(b"run,")
        program.stdout.close()
        assert (program.stderr.read(), program.wait()) == (b"", 0)


def test_view_serves_the_page_until_ctrl_c(folder):
    # A shell ignores the signal for a job in the background, and the program would inherit that.
    words = ["env", "--default-signal=INT", CUBE, "view", "runs", "--no-open", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(words, **pipes) as program:
        try:
            address = program.stdout.readline().strip()
            assert b"<script" in build_opener(ProxyHandler({})).open(address).read()
            program.send_signal(signal.SIGINT)
            assert program.wait(timeout=30) == -signal.SIGINT
        finally:
            program.kill()
        assert "Traceback" not in program.stderr.read()


def test_old_names_and_file_names_that_are_not_text(folder):
    os.rename("runs/n2/profile.cubex", b"caf\xe9.cubex")
    os.symlink(CUBE, "cube_stat")
    table = subprocess.check_output(["./cube_stat", "-m", "time", b"caf\xe9.cubex"], text=True)
    assert "INCL(main),19\n" in table
    assert cube_rs.open(os.fsdecode(b"caf\xe9.cubex")).value("time") == 19


def test_it_starts_without_numpy():
    code = "import sys, cube_rs._program; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
