"""What rustdoc shows of the libraries, without the traits that they implement."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

CRATES = ("cuber", "cubew", "cube_analysis", "cube_trace", "cube_timers")
HEADING = re.compile(
    r'<h([34]) class="code-header">(.*?)</h\1>|<span id="structfield\.[^>]*>.*?<code>(.*?)</code>',
    re.DOTALL,
)


def plain(markup: str) -> str:
    text = " ".join(html.unescape(re.sub(r"<[^>]+>", "", markup.replace("<div", " <div"))).split())
    return text.replace("( ", "(").replace(", )", ")")


def as_callers_see_it(line: str) -> str:
    """Without the names of parameters, and without the shape of private fields."""
    line = line.removesuffix("(/* private fields */);")
    return re.sub(r"(\(|, )(mut )?[a-z_][a-z0-9_]*: ", r"\1", line) if "fn " in line else line


def lines_of(page: str) -> Iterator[str]:
    page = re.split(r'<h2 id="(?:blanket-implementations|implementors|deref-methods)', page)[0]
    declaration, *_ = re.findall(r'<pre class="rust item-decl">(.*?)</pre>', page, re.DOTALL)
    yield plain(declaration).split(" {")[0]
    in_trait_impl = False
    for level, heading, field in HEADING.findall(page):
        line = plain(heading or field)
        is_impl = level == "3" and line.startswith("impl")
        if level == "3":
            in_trait_impl = is_impl and " for " in line
        if not is_impl and not (level == "4" and in_trait_impl):
            yield line


def items(documentation: Path) -> Iterator[str]:
    seen: dict[frozenset[str], str] = {}
    for crate in CRATES:
        index = (documentation / crate / "all.html").read_text()
        for link, name in re.findall(r'<li><a href="([^"#]+\.html)">([^<]+)</a>', index):
            path = f"{crate}::{name}"
            page = (documentation / crate / link).read_text()
            lines = frozenset(map(as_callers_see_it, lines_of(page)))
            if seen.setdefault(lines, path) == path:
                yield from (f"{path}: {line}" for line in lines)
            else:
                yield f"{path} is {seen[lines]}"
