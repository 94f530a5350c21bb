"""Every face gives the same answers, which follow from tests/testkit/src/programs.rs.

`hybrid` has tasks, recursion, parameters, threads in ranks and clusters, and `offload` a device.
"""

import pytest
from faces import FACES, Extremes, Spread

RELAX = "T fem::relax(const Grid<T>&) [with T = double]"
LOOP = "!$omp for @a.c:21"
TASK = "!$omp task @a.c:5"
BARRIER = "!$omp implicit barrier @a.c:31"
TASKWAIT = "!$omp taskwait @a.c:41"

ITERATIONS = [f"program/main/timestep/iteration={number}" for number in range(4)]
ITERATION = {
    "": 0,
    f"/{RELAX}": 0,
    f"/{RELAX}/!$omp parallel @a.c:20": 0,
    f"/{RELAX}/!$omp parallel @a.c:20/{LOOP}": 6,
    "/MPI_Allreduce": 1,
    "/smooth (level=1)": 0.5,
    "/smooth (level=2)": 1,
}
REFINE = f"program/main/refine/!$omp parallel @a.c:30/{BARRIER}/{TASK}"
FINISH = f"program/main/finish/!$omp parallel @a.c:40/{TASKWAIT}/{TASK}"
IN_TASKS = {
    REFINE: 0,
    f"{REFINE}/tree": 4,
    f"{REFINE}/tree/tree": 4,
    FINISH: 0,
    f"{FINISH}/tree": 2,
    f"{FINISH}/tree/tree": 2,
}


def with_callers(seconds):
    """Adds the call paths on the way to these, which take no time of their own."""
    above = {path[:at] for path in seconds for at, letter in enumerate(path) if letter == "/"}
    return {**dict.fromkeys(above, 0), **seconds}


CALL_TREES = {
    "hybrid": with_callers(
        {
            "program/main/MPI_Init_thread": 8,
            "program/main/read_input()": 2,
            **{top + below: own for top in ITERATIONS for below, own in ITERATION.items()},
            **IN_TASKS,
        }
    ),
    "offload": with_callers(
        {
            "program/main": 1,
            "program/main/cudaDeviceSynchronize": 9,
            "program/KERNELS/saxpy_kernel": 8,
        }
    ),
}

# Exclusive seconds, inclusive seconds and visits.
FLAT_PROFILES = {
    "hybrid": {
        "program": (0, 56, 2),
        "main": (0, 56, 2),
        "MPI_Init_thread": (8, 8, 2),
        "read_input()": (2, 2, 2),
        "timestep": (0, 34, 0),
        **{f"iteration={number}": (0, 8.5, 2) for number in range(4)},
        RELAX: (0, 24, 8),
        "!$omp parallel @a.c:20": (0, 24, 16),
        LOOP: (24, 24, 16),
        "MPI_Allreduce": (4, 4, 8),
        "smooth": (6, 6, 16),
        "refine": (0, 8, 2),
        "!$omp parallel @a.c:30": (0, 8, 4),
        BARRIER: (0, 8, 4),
        "finish": (0, 4, 2),
        "!$omp parallel @a.c:40": (0, 4, 4),
        TASKWAIT: (0, 4, 4),
        TASK: (0, 12, 12),
        "tree": (12, 12, 24),
    },
    "offload": {
        "program": (0, 18, 1),
        "main": (1, 10, 1),
        "cudaDeviceSynchronize": (9, 9, 1),
        "KERNELS": (0, 8, 0),
        "saxpy_kernel": (8, 8, 4),
    },
}


def asks(question):
    """Runs a test on each face that has this question."""
    faces = [face for face in FACES if hasattr(face, question)]
    return pytest.mark.parametrize("face", faces, ids=lambda face: face.__name__)


@pytest.fixture
def ask(face, measured):
    return lambda program: face(measured / f"{program}.cubex")


@asks("total")
def test_totals(ask):
    hybrid, offload = ask("hybrid"), ask("offload")
    assert [hybrid.total(metric) for metric in ("time", "cycles", "visits")] == [56, 56_000, 136]
    assert (offload.total("time"), offload.total("visits")) == (18, 7)


@asks("call_tree")
@pytest.mark.parametrize("program", CALL_TREES)
def test_the_call_tree_and_its_labels(ask, program):
    assert ask(program).call_tree() == CALL_TREES[program]


@asks("estimates")
def test_shares_are_marked_as_estimates(ask):
    # The second iteration is a cluster of its own.
    clustered = {top + below for top in ITERATIONS if top != ITERATIONS[1] for below in ITERATION}
    assert ask("hybrid").estimates() == clustered | set(IN_TASKS)
    assert ask("offload").estimates() == set()


@asks("flat_profile")
@pytest.mark.parametrize("program", FLAT_PROFILES)
def test_the_flat_profile(ask, program):
    for column, question in enumerate([("time", False), ("time", True), ("visits", False)]):
        expected = {region: row[column] for region, row in FLAT_PROFILES[program].items()}
        assert ask(program).flat_profile(*question) == expected, question


@asks("flat_profile")
def test_extremes_leave_out_who_never_was_there(ask):
    least, most = (ask("hybrid").flat_profile(name, False) for name in ("min_time", "max_time"))
    assert (least["MPI_Init_thread"], most["MPI_Init_thread"]) == (3, 5)


@asks("statistics")
def test_statistics(ask):
    hybrid = ask("hybrid")
    # A process takes as long as its longest thread, but counts the cycles of all.
    assert hybrid.statistics("time", "main") == Spread(2, 18, 18.5, 19, 19.5, 20, 19, 2)
    assert hybrid.statistics("cycles", "main") == (2, 27e3, 27.5e3, 28e3, 28.5e3, 29e3, 28e3, 2e6)
    assert hybrid.statistics("min_time", "read_input()") == Spread(2, 1, 1, 1, 1, 1, 1, 0)
    assert hybrid.statistics("time", BARRIER) == Spread(4, 2, 2, 2, 2, 2, 2, 0)
    assert ask("offload").statistics("time", "saxpy_kernel")[:7] == (1, 8, 8, 8, 8, 8, 8)


@asks("slowest")
def test_the_slowest(ask):
    assert ask("hybrid").slowest("main") == Extremes("processes", 0, None)
    assert ask("hybrid").slowest(LOOP) == Extremes("threads", 1, 0)
    assert ask("offload").slowest("saxpy_kernel") == Extremes("streams", 0, 0)


@asks("lost")
def test_imbalance(ask):
    uneven = {"MPI_Allreduce": 2, LOOP: 2, "MPI_Init_thread": 1}
    assert ask("hybrid").lost() == {**dict.fromkeys(FLAT_PROFILES["hybrid"], 0), **uneven}


@asks("callers")
def test_callers(ask):
    def chain(seconds, *callers):
        upwards = (*callers, "main", "program")
        return [(depth, name, seconds) for depth, name in enumerate(upwards, 2)]

    assert ask("hybrid").callers("tree") == [
        (1, TASK, 12),
        *chain(8, BARRIER, "!$omp parallel @a.c:30", "refine"),
        *chain(4, TASKWAIT, "!$omp parallel @a.c:40", "finish"),
    ]


@asks("callers")
def test_callers_pass_over_iterations(ask):
    callers = ask("hybrid").callers("smooth")
    assert callers == [(1, "timestep", 6), (2, "main", 6), (3, "program", 6)]


@asks("efficiencies")
def test_efficiencies(ask):
    expected = {
        "hybrid": {
            "runtime": 15,
            "startup": 5,
            "parallel": 11 / 15,
            "load_balance": 13 / 15,
            "communication": 1,
            "thread": 11 / 13,
            "transfer": None,
        },
        "offload": {"runtime": 10, "parallel": 0.1, "offload": 0.1, "communication": None},
    }
    for program, figures in expected.items():
        found = ask(program).efficiencies()
        assert {key: found[key] for key in figures} == pytest.approx(figures), program
