//! The filter files from before Score-P: one shell pattern on each line.

use std::path::Path;

use cuber::Result;

use crate::wildcard_set::WildcardSet;

/// Patterns of region names.
#[derive(Clone, Debug)]
pub struct NameList(WildcardSet<()>);

impl NameList {
    /// Reads the first word of each line, unless that starts with `#`.
    pub fn read(path: &Path) -> Result<Self> {
        let text = cuber::files::read_text(path)?;
        let words = cuber::text::lines(&text).filter_map(|line| line.split_whitespace().next());
        let patterns = words.filter(|word| !word.starts_with('#')).map(|word| (word, ()));
        WildcardSet::new(patterns).map(Self).map_err(|error| error.in_file(path))
    }

    /// Whether any pattern matches the whole name.
    pub fn matches(&self, name: &str) -> bool {
        self.0.find(name).is_some()
    }
}
