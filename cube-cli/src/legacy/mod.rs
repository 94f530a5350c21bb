//! CubeLib's tools, one in each file. They only translate flags and lay out text.

mod agreement;
mod calltree;
mod checks;
mod columns;
mod combine;
mod convert;
mod derive;
mod dump;
mod getopt;
mod info;
mod nodeview;
mod rank;
mod regioninfo;
mod reports;
mod reshape;
mod score;
mod stat;
mod topoassist;
mod verdicts;

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

use getopt::Arguments;

use crate::{Output, Result};

/// The names to which the program answers. `make install` links each.
pub(crate) const TOOLS: &[(&str, &Tool)] = &[
    // Inspect
    ("cube_dump", &dump::TOOL),
    ("cube_stat", &stat::TOOL),
    ("cube_calltree", &calltree::TOOL),
    ("cube_info", &info::TOOL),
    ("cube_regioninfo", &regioninfo::TOOL),
    ("cube_nodeview", &nodeview::TOOL),
    ("cube_rank", &rank::TOOL),
    ("cube_is_empty", &checks::IS_EMPTY),
    ("cube_sanity", &checks::SANITY),
    // Derive
    ("cube_remap2", &derive::REMAP),
    ("cube_remap", &derive::REMAP),
    ("cube_derive", &derive::DERIVE),
    // Combine and compare
    ("cube_diff", &combine::DIFF),
    ("cube_merge", &combine::MERGE),
    ("cube_mean", &combine::MEAN),
    ("cube_cmp", &combine::CMP),
    ("cube_test", &agreement::TOOL),
    // Reshape
    ("cube_cut", &reshape::CUT),
    ("cube_part", &reshape::PART),
    ("cube_clean", &combine::CLEAN),
    ("cube_canonize", &reshape::CANONIZE),
    ("cube_commoncalltree", &reshape::COMMON_CALL_TREE),
    ("cube_inclusify", &reshape::INCLUSIFY),
    ("cube_exclusify", &reshape::EXCLUSIFY),
    ("cube_topoassist", &topoassist::TOOL),
    // Advise
    ("scorep-score", &score::TOOL),
    // Convert
    ("cube3to4", &convert::FROM_CUBE3),
    ("cube4to3", &convert::TO_CUBE3),
    ("tau2cube", &convert::FROM_TAU),
];

pub(crate) struct Tool {
    /// As for `getopt`: `m:` takes a value. `-h` is implied.
    /// `w;` takes the next word if that is one of those after a space: `m:w; metrics files`.
    options: &'static str,
    /// What `-h` prints, and the text of the manual page.
    pub(crate) usage: &'static str,
    run: fn(&Arguments, &mut Output) -> Result<()>,
}

impl Tool {
    pub(crate) fn start(
        &self,
        words: impl Iterator<Item = OsString>,
        out: &mut Output,
    ) -> Result<()> {
        match Arguments::parse(self.options, words)? {
            Some(arguments) => (self.run)(&arguments, out),
            None => Ok(writeln!(out, "{}", self.usage.trim_end())?),
        }
    }
}

/// The tool that a program of this path stands for.
pub(crate) fn find(program: &Path) -> Option<(&'static str, &'static Tool)> {
    TOOLS.iter().copied().find(|&(name, _)| program.file_stem() == Some(name.as_ref()))
}

/// The command of `cube` that does an old tool's job.
pub(crate) fn native_name(tool: &str) -> &str {
    match tool {
        "cube_info" => "calltree",
        "cube_is_empty" => "is-empty",
        "cube_rank" => "stat",
        "cube_test" => "cmp",
        "cube_remap2" => "remap",
        "scorep-score" => "score",
        "cube3to4" | "cube4to3" | "tau2cube" => "convert",
        _ => tool.trim_start_matches("cube_"),
    }
}

#[test]
fn the_help_of_each_tool_explains_all_its_flags() {
    for (name, tool) in TOOLS {
        let letters = tool.options.chars().take_while(|&letter| letter != ' ');
        for letter in letters.filter(|letter| !matches!(letter, ':' | ';')) {
            assert!(tool.usage.contains(&format!("\n  -{letter} ")), "{name} -{letter}");
        }
    }
}
