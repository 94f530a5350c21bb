"""Compares each interface with its record in `recorded/`. `--update` brings the records up to date.

A record holds what the manual shows, and what stands in for an original. A line leaves it only
when the changelog gives the upgrade step.
"""

import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import compiled
import manual
import rust_crates
import scripted

RECORDED = Path(__file__).with_name("recorded")


@dataclass
class Difference:
    # Shown in the manual, but not recorded yet.
    new: set[str]
    # Gone, with and without an upgrade step.
    retired: set[str]
    broken: set[str]


def compare(repository: Path, interface: str, promised: set[str], offered: set[str]) -> Difference:
    changelog = repository / "CHANGELOG.md"
    text = changelog.read_text() if changelog.exists() else ""
    lost = promised - offered
    retired = {line for line in lost if manual.has_upgrade_step(text, interface, line)}
    new = manual.shown_lines(repository, interface, offered) - promised
    return Difference(new, retired, lost - retired)


def interfaces(stage: Path) -> dict[str, Callable[[], Iterable[str]]]:
    return {
        "rust": lambda: rust_crates.items(Path(os.environ["CUBE_RUSTDOC"])),
        "c": lambda: compiled.c_libraries(stage),
        "java": lambda: compiled.java_classes(stage / "share/java/CubeReader.jar"),
        "fortran": compiled.fortran_module,
        "python": scripted.python_package,
        "commands": lambda: scripted.commands(stage / "bin"),
        "explorer": scripted.explorer,
    }


def main(updates: bool) -> int:
    faults = []
    for name, find in interfaces(Path(os.environ["CUBE_PREFIX"])).items():
        record = RECORDED / f"{name}.txt"
        promised = set(record.read_text().splitlines())
        offered = {" ".join(line.split()) for line in find()}
        difference = compare(compiled.REPOSITORY, name, promised, offered)
        for line in sorted(difference.broken):
            step = f"name `{manual.names_of(name, line)[-1]}` under Upgrading in CHANGELOG.md"
            faults.append(f"{name}: lost; bring it back, or {step}: {line}")
        if updates:
            kept = (promised | difference.new) - difference.retired
            record.write_text("".join(f"{line}\n" for line in sorted(kept)))
        else:
            for line in sorted(difference.new):
                faults.append(f"{name}: new in the manual; run `make interfaces`: {line}")
        print(f"{name}: {len(promised)} promised, {len(offered)} offered")
    print(*faults, sep="\n", end="\n" * bool(faults), file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] == ["--update"]))
