"""The check itself: what it lets go, and what it asks for."""

from pathlib import Path

import pytest
from record import compare

OPEN = "cuber::Report: pub fn open(path: &Path) -> Result<Self>"
ROW = "cuber::Report: pub fn row(&self) -> Values"
LENGTH = "cuber::Values: pub fn len(&self) -> usize"
UNSHOWN = "cuber::Report: pub fn check_layout(&self)"


@pytest.fixture
def repository(tmp_path: Path) -> Path:
    (tmp_path / "docs/guides").mkdir(parents=True)
    (tmp_path / "README.md").touch()
    (tmp_path / "docs/guides/rust.md").write_text(
        "`Report::open`, then `row().len()`. Check_layout."
    )
    return tmp_path


def test_only_what_the_manual_shows_is_to_be_recorded(repository: Path) -> None:
    difference = compare(repository, "rust", {OPEN}, {OPEN, ROW, LENGTH, UNSHOWN})
    assert (difference.new, difference.broken) == ({ROW, LENGTH}, set())


def test_a_symbol_goes_by_its_own_name(repository: Path) -> None:
    (repository / "README.md").write_text("Link `libcuber`, and call `cuber_open`.")
    shown = {"libcuber.so.0", "libcuber.so.0: cuber_open", "extern int cuber_open (int (*) (int));"}
    assert compare(repository, "c", set(), shown | {"libcuber.so.0: cuber_other"}).new == shown


@pytest.mark.parametrize(
    "changelog, has_step",
    [
        ("", False),
        ("## Fixed\n- `Report::open` is faster.\n", False),
        ("## Upgrading\n- Reports open faster.\n## Fixed\n- `Report::open`\n", False),
        ("## Upgrading\n### Rust\n- Call `Report::read` in place of `Report::open`.\n", True),
    ],
)
def test_a_line_leaves_only_with_a_step(repository: Path, changelog: str, has_step: bool) -> None:
    (repository / "CHANGELOG.md").write_text(changelog)
    difference = compare(repository, "rust", {OPEN}, set())
    assert (OPEN in difference.retired, OPEN in difference.broken) == (has_step, not has_step)
