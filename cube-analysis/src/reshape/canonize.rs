//! Plainer region names, so that reports from different tools or compilers match.

use std::sync::Arc;

use cuber::Report;

use super::source::Reshaped;
use crate::freeze::freeze_prederived;

/// How [`canonize`] rewrites regions. Whatever is not a letter or digit leaves a name's ends.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Canonical {
    /// Keeps only the last word before the first `(`, which drops return type and arguments.
    pub bare_name: bool,
    /// Cuts names to this many characters.
    pub max_length: Option<usize>,
    /// Turns names to lower case.
    pub lowercase: bool,
    /// Clears the source file.
    pub drop_files: bool,
    /// Sets both lines to 0.
    pub drop_lines: bool,
    /// Trims as `cube_canonize` does, which leaves as many signs at a name's end as it takes from
    /// its start: `_both_` becomes `both_`.
    pub trims_like_cubelib: bool,
}

impl Canonical {
    fn trimmed<'a>(&self, name: &'a str) -> &'a str {
        let is_sign = |c: char| !c.is_alphanumeric();
        let rest = name.trim_start_matches(is_sign);
        let kept = if self.trims_like_cubelib { name } else { rest }.trim_end_matches(is_sign);
        &rest[..rest.floor_char_boundary(kept.len())]
    }

    fn name(&self, full: &str) -> String {
        let before_arguments = full.split('(').next().unwrap_or(full);
        let bare = before_arguments.split_whitespace().next_back().filter(|_| self.bare_name);
        let trimmed = self.trimmed(bare.unwrap_or(full));
        // A name of signs alone is better than none.
        let name = if trimmed.is_empty() { full } else { trimmed };
        let short: String = name.chars().take(self.max_length.unwrap_or(usize::MAX)).collect();
        if self.lowercase { short.to_lowercase() } else { short }
    }
}

/// Rewrites every region. Nothing is merged.
///
/// Prederived metrics become data, since their expressions tell regions by name.
pub fn canonize(input: &Arc<Report>, rules: &Canonical) -> Report {
    let before = input.definitions();
    let mut definitions = before.clone();
    freeze_prederived(&mut definitions);
    for id in before.regions() {
        let mut region = before.region(id);
        let name = rules.name(region.name);
        region.name = &name;
        if rules.drop_files {
            region.module = "";
        }
        if rules.drop_lines {
            (region.begin_line, region.end_line) = (0, 0);
        }
        definitions.set_region(id, region);
    }
    Reshaped::new(input).into_report(definitions)
}
