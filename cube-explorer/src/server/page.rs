//! The files of the page that this build holds.

static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/page.rs"));

const NO_PAGE: &str =
    "this build has no explorer page; install Node.js 20.19 or later and build again";
const NO_ENGINE: &str =
    "this build has no WebAssembly engine; install rustup or micromamba, and run `make install`";

pub(super) fn file(name: &str) -> Option<&'static [u8]> {
    FILES.iter().find(|(known, _)| *known == name).map(|(_, bytes)| *bytes)
}

fn text(name: &str) -> Result<&'static str, &'static str> {
    file(name).and_then(|bytes| str::from_utf8(bytes).ok()).ok_or(NO_PAGE)
}

/// The page with its script and styles inside, or why this build lacks it.
pub fn whole_page() -> Result<&'static str, &'static str> {
    text("whole.html")
}

/// The module that puts the [`whole_page`] into a notebook, or why this build lacks it.
pub fn widget_module() -> Result<&'static str, &'static str> {
    text("widget.js")
}

pub(super) fn engine() -> Result<&'static [u8], &'static str> {
    file("engine.wasm").ok_or(NO_ENGINE)
}
