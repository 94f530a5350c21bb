"""Each test is a program of its own, since a process has one set of timers."""

import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from test_docs import examples

import cube_rs


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(program: str, settings: str = "clocks=manual,report=report.cubex") -> str:
    Path("program.py").write_text("from cube_rs import timers\n" + dedent(program))
    environment = {**os.environ, "CUBE_TIMERS": settings}
    done = subprocess.run(
        [sys.executable, "program.py"],
        env=environment,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def tree(metric: str = "time", path: str = "report.cubex") -> dict[str, float]:
    frame = cube_rs.open(path).to_pandas(paths=True).reset_index()
    rows = list(zip(frame["path"], frame[metric]))[1:]
    return {path.removeprefix("PROGRAM/"): value for path, value in rows}


def test_the_manuals_example():
    assert run(*examples("timers.md", "python"), settings="") == "10.0\n"
    assert tree("visits", "solver.cubex") == {"main": 1, "main/solve": 10}


def test_blocks_and_functions_nest_through_recursion_threads_and_exceptions():
    output = run("""
        import threading

        @timers.timed
        def descend(depth):
            "Goes down."
            timers.advance(1)
            return descend(depth - 1) if depth else 1 / 0

        @timers.region("help")
        def assist():
            timers.counter("sent", "bytes")(512)
            timers.advance(4)

        with timers.region("main") as main:
            try:
                descend(1)
            except ZeroDivisionError:
                with timers.iteration(7), timers.region("fft", size=8, plan="fast"):
                    timers.advance(2)
            print(main.read(), descend.__doc__)
        thread = threading.Thread(target=assist)
        thread.start()
        thread.join()
    """)
    assert output == "{'time': 4.0, 'visits': 1.0} Goes down.\n"
    assert list(tree().values()) == [0, 1, 1, 0, 2, 4]
    assert tree("sent")["help"] == 512


def test_generators_and_coroutines_count_only_while_they_run():
    output = run("""
        import asyncio

        @timers.timed
        def produce():
            timers.advance(1)
            try:
                yield (yield 1)
            except KeyError:
                timers.advance(2)
                yield "caught"

        @timers.timed
        async def serve(seconds):
            for _ in range(2):
                timers.advance(seconds)
                await asyncio.sleep(0)
            return seconds

        async def both():
            return await asyncio.gather(serve(1), serve(10))

        with timers.region("main"):
            steps = produce()
            next(steps)
            timers.advance(100)
            print(steps.send("echo"), steps.throw(KeyError()), asyncio.run(both()))
            steps.close()
        print("Misuse" in timers.text())
    """)
    assert output == "echo caught [1, 10]\nFalse\n"
    assert tree() == {"main": 100, "main/produce": 3, "main/serve": 22}


def test_timers_checkpoints_and_restarts():
    output = run("""
        checkpoints, timer = timers.Checkpointer(0.1), timers.Timer("all")
        with timer:
            for step in range(1, 61):
                timers.advance(1)
                if checkpoints.is_due():
                    with checkpoints:
                        timers.advance(2)
                    print(step)
        timers.set_attribute("case", "dam break")
        timers.write("saved.json")
        timers.restore("saved.json")
        print(timer.read()["time"], timer.stop(), timer.reset(), timer.read()["time"])
        timers.finish()
        with checkpoints:
            timers.advance(50)
    """)
    assert output == "1\n18\n36\n54\n136.0 False True 0.0\n"
    assert tree()["checkpoint"] == 16


def test_a_forked_child_leaves_the_parents_report_alone():
    run("""
        import os, sys

        with timers.region("main"):
            timers.advance(1)
            if os.fork() == 0:
                timers.advance(2)
                timers.write("child.cubex")
                sys.exit()
            os.wait()
            assert not os.path.exists("report.cubex")
    """)
    assert (tree(), tree(path="child.cubex")) == ({"main": 1}, {"main": 2})


def test_faults_raise_the_usual_exceptions():
    from cube_rs import timers

    with pytest.raises(ValueError, match="no clock 'sundial'"):
        timers.configure("clocks=sundial")
    with pytest.raises(ValueError, match="only the manual clock"):
        timers.advance(1)
    with pytest.raises(FileNotFoundError, match="absent/a.cubex"):
        timers.write("absent/a.cubex")


def test_a_report_is_remapped_without_a_spec():
    run(*examples("timers.md", "python"), settings="")
    report = cube_rs.open("solver.cubex")
    remapped = report.remap()
    assert remapped.value("comp") == pytest.approx(report.value("time"))
    assert remapped.value("time") > 0
