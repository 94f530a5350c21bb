"""Compares each public interface with its record in `recorded/`. `--add` records what is new.

Nothing here removes a line from a record, since a name that was released stays.
"""

import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import compiled
import rust_crates
import scripted

RECORDED = Path(__file__).with_name("recorded")
STAGE = Path(os.environ["CUBE_PREFIX"])
INTERFACES: dict[str, Callable[[], Iterable[str]]] = {
    "rust": lambda: rust_crates.items(Path(os.environ["CUBE_RUSTDOC"])),
    "c": lambda: compiled.c_libraries(STAGE),
    "java": lambda: compiled.java_classes(STAGE / "share/java/CubeReader.jar"),
    "fortran": compiled.fortran_module,
    "python": scripted.python_package,
    "commands": lambda: scripted.commands(STAGE / "bin"),
    "explorer": scripted.explorer,
}


def main(adds: bool) -> int:
    faults = []
    for name, find in INTERFACES.items():
        record = RECORDED / f"{name}.txt"
        promised = set(record.read_text().splitlines())
        offered = {" ".join(line.split()) for line in find()}
        faults += [f"{name}: lost: {line}" for line in sorted(promised - offered)]
        if adds:
            record.write_text("".join(f"{line}\n" for line in sorted(promised | offered)))
        else:
            new = sorted(offered - promised)
            faults += [f"{name}: new; hide it, or run `make interfaces`: {line}" for line in new]
        print(f"{name}: {len(offered)} names")
    print(*faults, sep="\n", end="\n" * bool(faults), file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] == ["--add"]))
