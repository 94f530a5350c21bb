"""Which lines of an interface the manual shows, and which ones the changelog gives a step for."""

import re
from collections.abc import Iterable
from pathlib import Path

# The pages whose code counts for an interface. For the others, all pages but the architecture do.
PAGES = {
    "java": ("java",),
    "fortran": ("timers",),
    "python": ("python", "timers", "export"),
    "explorer": ("explorer-plugins",),
}
# The marks of the blocks that count, for an interface that shares its pages with others.
LANGUAGES = {"rust": ("rust",), "python": ("python", "pycon")}
BLOCK = re.compile(r"^```(\w*)[^\n]*\n(.*?)^```", re.MULTILINE | re.DOTALL)


def code_words(text: str, languages: tuple[str, ...] = ()) -> set[str]:
    """The identifiers, flags and commands in the code spans and blocks of some Markdown."""
    blocks = [code for mark, code in BLOCK.findall(text) if not languages or mark in languages]
    code = " ".join([*blocks, *re.findall(r"`([^`]+)`", BLOCK.sub("", text))])
    return {*re.findall(r"\w+", code), *re.findall(r"[\w%-]+", code)}


def about_rust(page: Path) -> str:
    """The sections that are headed so, and elsewhere the paragraphs that have a path of Rust's."""
    text = page.read_text()
    if page.stem in ("rust", "timers"):
        return text
    sections = re.findall(r"^## [^\n]*Rust.*?(?=^## |\Z)", text, re.MULTILINE | re.DOTALL)
    paragraphs = BLOCK.sub("", text).split("\n\n")
    with_paths = [it for it in paragraphs if re.search(r"`((?!Cube)[A-Z]\w+|cube\w+)::", it)]
    return "\n\n".join(sections + with_paths)


def shown_words(repository: Path, interface: str) -> set[str]:
    pages = [page for page in repository.glob("docs/*/*.md") if page.stem != "architecture"]
    if interface in PAGES:
        pages = [page for page in pages if page.stem in PAGES[interface]]
    else:
        pages.append(repository / "README.md")
    texts = [about_rust(page) if interface == "rust" else page.read_text() for page in pages]
    return {word for text in texts for word in code_words(text, LANGUAGES.get(interface, ()))}


def rust_names(line: str) -> list[str]:
    """The item, and the member if the line is one."""
    path, _, rest = line.partition(": ")
    item = path.split(" is ")[0].rsplit("::", 1)[-1]
    member = re.search(r"\bfn (\w+)|\bconst (\w+):|^(\w+)(?:$|[:(]| \{)", rest)
    name = member and next(filter(None, member.groups()))
    return [item, name] if name and name != item else [item]


def c_name(line: str) -> str:
    """A function, macro or constant. A field goes by the name of its structure."""
    pattern = r"^include/.*/(\w+)|^struct (\w+)|^extern .*?(\w+) \((?!\*)|^define (\w+)|: (\w+)|^(\w+)\S*$"
    found = re.search(pattern, line)
    assert found, line
    return next(filter(None, found.groups()))


def names_of(interface: str, line: str) -> list[str]:
    """The words that a text needs in order to speak of a line, the most telling one last."""
    if interface == "rust":
        return rust_names(line)
    if interface == "c":
        return [c_name(line)]
    if interface == "java":
        head = re.split(r"[(=;]| extends | implements ", line)[0]
        return [re.findall(r"\w+", head)[-1]]
    if interface == "python":
        path, _, parameter = line.partition(": ")
        name = [word for word in path.split()[0].split(".") if not word.startswith("__")][-1]
        is_optional = "=" in parameter
        return [name, parameter.split("=")[0]] if is_optional else [name]
    if interface == "commands":
        return line.replace(": the value", "").split()
    return line.split()[-1:]


def shown_in_rust(lines: set[str], words: set[str]) -> set[str]:
    """A type counts if it is named, or if a shown function gives or takes it."""
    items = {rust_names(line)[0] for line in lines} & words
    while True:
        named = {line for line in lines if rust_names(line)[0] in items}
        shown = {line for line in named if set(rust_names(line)[1:]) <= words}
        reached = {word for line in shown for word in re.findall(r"\b[A-Z]\w+", line)}
        if reached <= items:
            return shown
        items |= reached


def shown_lines(repository: Path, interface: str, lines: Iterable[str]) -> set[str]:
    words = shown_words(repository, interface)
    if interface == "rust":
        return shown_in_rust(set(lines), words)
    if interface in ("c", "fortran"):
        # The page on timers gives their calls once for all languages, without the prefix.
        words |= {f"cube_timers_{word}" for word in shown_words(repository, "fortran")}
    return {line for line in lines if set(names_of(interface, line)) <= words}


def has_upgrade_step(changelog: str, interface: str, line: str) -> bool:
    """Whether a section "Upgrading" of the changelog has the line's last name as code."""
    sections = re.findall(
        r"^(#+) Upgrading\b(.*?)(?=^(?!\1#)#+ |\Z)", changelog, re.MULTILINE | re.DOTALL
    )
    return any(names_of(interface, line)[-1] in code_words(text) for _, text in sections)
