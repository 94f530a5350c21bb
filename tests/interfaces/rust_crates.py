"""What rustdoc shows of the crates that are promised."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

CRATES = ("cuber", "cubew", "cube_analysis", "cube_trace", "cube_timers")
HEADING = re.compile(
    r'<h([34]) class="code-header">(.*?)</h\1>|<span id="structfield\.[^>]*>.*?<code>(.*?)</code>',
    re.DOTALL,
)
# The compiler's own, which come and go with its versions.
UNSTABLE = re.compile(r"\b(Freeze|Unpin|UnsafeUnpin|\w*UnwindSafe|StructuralPartialEq)\b|^impl.* !")


def plain(markup: str) -> str:
    text = " ".join(html.unescape(re.sub(r"<[^>]+>", "", markup.replace("<div", " <div"))).split())
    return text.replace("( ", "(").replace(", )", ")")


def lines_of(page: str) -> Iterator[str]:
    page = re.split(r'<h2 id="(?:blanket-implementations|implementors|deref-methods)', page)[0]
    declaration, *_ = re.findall(r'<pre class="rust item-decl">(.*?)</pre>', page, re.DOTALL)
    head = plain(declaration)
    yield head.split(" {")[0]
    # Users build and match such a type by all its parts, so it cannot gain one.
    if re.match(r"pub (enum|struct).* \{", head) and "private fields" not in head:
        yield "parts: " + str(len(re.findall(r'id="(?:variant|structfield)\.\w+"', page)))
    in_trait_impl = False
    for level, heading, field in HEADING.findall(page):
        line = plain(heading or field)
        if level == "3":
            in_trait_impl = line.startswith("impl") and " for " in line
        is_block = level == "3" and line.startswith("impl") and not in_trait_impl
        if not (level == "4" and in_trait_impl or is_block or UNSTABLE.search(line)):
            yield line


def items(documentation: Path) -> Iterator[str]:
    seen: dict[frozenset[str], str] = {}
    for crate in CRATES:
        index = (documentation / crate / "all.html").read_text()
        for link, name in re.findall(r'<li><a href="([^"#]+\.html)">([^<]+)</a>', index):
            path = f"{crate}::{name}"
            lines = frozenset(lines_of((documentation / crate / link).read_text()))
            if seen.setdefault(lines, path) == path:
                yield from (f"{path}: {line}" for line in lines)
            else:
                yield f"{path} is {seen[lines]}"
