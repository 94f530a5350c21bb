"""The interfaces for C, Java and Fortran."""

import re
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]


def output(*words: object) -> str:
    return subprocess.check_output([str(word) for word in words], text=True)


def header_items(text: str) -> Iterator[str]:
    """Macros, and the members of enumerations and structures with their places."""
    text = re.sub(r"/\*.*?\*/|//[^\n]*", "", text, flags=re.DOTALL)
    yield from re.findall(r"^#\s*(define \w+)", text, re.MULTILINE)
    for kind, tag, body, alias in re.findall(r"(enum|struct)\s+(\w*)\s*\{([^{}]*)\}\s*(\w*)", text):
        members = [it for it in body.split("," if kind == "enum" else ";") if it.strip()]
        yield from (f"{kind} {tag or alias} {at}: {it}" for at, it in enumerate(members))


def c_libraries(stage: Path) -> Iterator[str]:
    for library in stage.glob("lib/*.so.*"):
        if library.is_symlink():
            yield library.name
            continue
        symbols = output("nm", "--dynamic", "--defined-only", "--format=just-symbols", library)
        yield from (f"{library.name}: {symbol}" for symbol in symbols.split())
    # Those of cubelib are C++. A client in the tests holds them to the original's interface.
    headers = sorted(set(stage.glob("include/*/*.h")) - set(stage.glob("include/cubelib/*.h")))
    for header in headers:
        yield str(header.relative_to(stage))
        yield from header_items(header.read_text())
    folders = [f"-I{folder}" for folder in stage.glob("include/*")]
    includes = [word for header in headers for word in ("-include", header)]
    with tempfile.NamedTemporaryFile("r") as listing:
        # GCC lists each prototype in one spelling, and without the names of parameters.
        flags = ["-fsyntax-only", "-aux-info", listing.name, "-x", "c", "/dev/null"]
        output("mpicc", *folders, *includes, *flags)
        for line in Path(listing.name).read_text().splitlines():
            if line.startswith(f"/* {stage}/"):
                yield line.split("*/")[1].split("/*")[0]


def java_classes(jar: Path) -> Iterator[str]:
    names = [name for name in zipfile.ZipFile(jar).namelist() if name.endswith(".class")]
    classes = [name.removesuffix(".class") for name in names if "-info" not in name]
    listing = output("javap", "-protected", "-constants", "-cp", jar, *classes)
    for head, body in re.findall(r"^(public .*) \{\n((?:  .*\n)*)", listing, re.MULTILINE):
        yield head
        name = re.split(r"(?:class|interface) ", head)[1].split()[0].rsplit(".", 1)[-1]
        members = re.sub(r"\b(?:[a-z]+\.)+(?=[A-Z])", "", body).splitlines()
        yield from (f"{name}: {member}" for member in members)


def fortran_module() -> Iterator[str]:
    text = (REPOSITORY / "bindings/fortran/cube_timers.f90").read_text().replace("&\n", "")
    for names in re.findall(r"^[^!\n]*\bpublic\b[^:\n]*::([^!\n]*)", text, re.MULTILINE):
        yield from (name.split("=")[0].strip(" &") for name in names.split(","))
