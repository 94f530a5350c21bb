//! The layout of `cube_sanity` and `cube_test`.

use std::io::Write;
use std::path::PathBuf;

use super::Arguments;
use crate::output::{printable, spare_reports};
use crate::{Output, Result};

const RED: u8 = 31;
const GREEN: u8 = 32;
const YELLOW: u8 = 33;

pub(super) struct Verdict {
    pub(super) title: String,
    pub(super) indent: &'static str,
    pub(super) has_failed: bool,
    pub(super) tested: u64,
    pub(super) broken: u64,
    pub(super) examples: Vec<String>,
}

/// A line for each verdict. The details that `-v` asks for go to the file of `-o`, if there is one.
pub(super) fn print(
    verdicts: &[Verdict],
    arguments: &Arguments,
    inputs: &[PathBuf],
    out: &mut Output,
) -> Result<()> {
    let level = arguments.number::<u8>('v')?.unwrap_or(0);
    let Some(file) = arguments.path('o') else { return print_to(verdicts, level, None, out) };
    spare_reports(file, inputs)?;
    Output::write_whole(file, |file| print_to(verdicts, level, Some(file), out))
}

fn print_to(
    verdicts: &[Verdict],
    level: u8,
    mut file: Option<&mut Output>,
    out: &mut Output,
) -> Result<()> {
    for verdict in verdicts {
        if level > 0 {
            examples(verdict, level, file.as_deref_mut().unwrap_or(out))?;
        }
        let Verdict { title, indent, tested, broken, .. } = verdict;
        let word =
            if verdict.has_failed { coloured(RED, " FAILED") } else { coloured(GREEN, " OK") };
        let (title, passed) = (printable(title), tested - broken);
        out.write_trusted(&format!("\r{indent}{title} ... {passed} / {tested}{word}\n"))?;
        if level > 0 {
            counts(verdict, file.as_deref_mut().unwrap_or(out))?;
        }
    }
    Ok(())
}

fn coloured(colour: u8, text: &str) -> String {
    format!("\x1b[{colour}m{text}\x1b[39m")
}

fn examples(verdict: &Verdict, level: u8, out: &mut Output) -> Result<()> {
    let indent = verdict.indent;
    writeln!(out, "{indent}{} ... ", printable(&verdict.title))?;
    for example in verdict.examples.iter().filter(|_| level > 1) {
        writeln!(out, "{indent}      {}", printable(example))?;
    }
    Ok(())
}

fn counts(verdict: &Verdict, out: &mut Output) -> Result<()> {
    let &Verdict { indent, tested, broken, .. } = verdict;
    for (colour, word, count) in
        [(GREEN, "Passed: ", tested - broken), (RED, "Failed: ", broken), (YELLOW, "Skipped:", 0)]
    {
        let line = coloured(colour, &format!("    {word} {count} / {tested}"));
        out.write_trusted(&format!("{indent}{line}\n"))?;
    }
    Ok(())
}
