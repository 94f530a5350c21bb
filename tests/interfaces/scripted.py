"""The interfaces for Python, for shell scripts, and for the explorer's plugins."""

import importlib
import inspect
import re
from collections.abc import Iterator
from pathlib import Path

from compiled import REPOSITORY, output

MODULES = ("cube_rs", "cube_rs.timers", "cube_rs.notebook")


def python_items(path: str, item: object) -> Iterator[str]:
    yield path
    if inspect.isclass(item):
        # What it inherits from other classes of the package counts as its own.
        bases = [it for it in reversed(item.__mro__) if it.__module__.startswith("cube_rs")]
        members = {name: member for base in bases for name, member in vars(base).items()}
        for name in {*members, *inspect.get_annotations(item)}:
            is_made_by_users = name == "__init__" and "__dataclass_fields__" not in vars(item)
            if not name.startswith("_") or is_made_by_users or name in ("__enter__", "__call__"):
                yield from python_items(f"{path}.{name}", members.get(name))
    elif inspect.isfunction(item):
        for at, parameter in enumerate(inspect.signature(item).parameters.values()):
            place = "by name" if parameter.kind is parameter.KEYWORD_ONLY else at
            if parameter.name != "self" and "_native" not in str(parameter.annotation):
                yield f"{path} {place}: {parameter.replace(annotation=parameter.empty)}"


def python_package() -> Iterator[str]:
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            yield from python_items(f"{module.__name__}.{name}", getattr(module, name))


def native_command(program: Path, words: tuple[str, ...]) -> Iterator[str]:
    text, name = output(program, *words, "--help"), " ".join(("cube", *words))
    yield name
    for flags in re.findall(r"^ {2,6}((?:-\w, )?--[\w-]+|-\w\b)", text, re.MULTILINE):
        yield from (f"{name} {flag}" for flag in flags.split(", "))
    listed = re.findall(r"\[possible\s+values:([^]]*)\]", text)
    values = re.findall(r"^ +- ([\w-]+)\b", text, re.MULTILINE) + ",".join(listed).split(",")
    yield from (f"{name}: the value {value}" for value in values if value)
    for section in re.findall(r"^Commands:\n((?:  .*\n)+)", text, re.MULTILINE):
        for below in set(re.findall(r"^  (\S+)", section, re.MULTILINE)) - {"help"}:
            yield from native_command(program, (*words, below))


def commands(folder: Path) -> Iterator[str]:
    yield from native_command(folder / "cube", ())
    for name in [*output(folder / "cube", "old-names").split(), "cubew-config"]:
        text = output(folder / name, "--help" if name == "cubew-config" else "-h")
        yield name
        yield from (f"{name} {flag}" for flag in re.findall(r"(?<![^\s[|])--?[\w%][\w-]*", text))


def explorer() -> Iterator[str]:
    source = REPOSITORY / "cube-explorer/web/src"
    for names in re.findall(
        r"^export (?:type )?\{(.*?)\}", (source / "api.ts").read_text(), re.MULTILINE | re.DOTALL
    ):
        yield from (f"api {name.split()[-1]}" for name in names.split(",") if name.strip())
    protocol = (source / "protocol/generated.ts").read_text()
    yield from (f"ask {question}" for question in re.findall(r'\bask"?: "(\w+)"', protocol))
