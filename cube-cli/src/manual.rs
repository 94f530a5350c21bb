//! Manual pages, made of the same definitions and texts as the help.

use std::io;

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, line_break, roman};

use crate::legacy;

const SOURCE: &str = concat!("cube-rs ", env!("CARGO_PKG_VERSION"));
/// A title without a date would shift the fields after it.
const NO_DATE: &str = "\"\"";

/// Every page as its name and its text: the program, each command, and each old tool.
pub(crate) fn pages(program: Command) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let mut pages = Vec::new();
    let mut commands = vec![program];
    while let Some(command) = commands.pop() {
        commands.extend(command.get_subcommands().filter(|below| !below.is_hide_set()).cloned());
        pages.push(command_page(command)?);
    }
    for (name, tool) in legacy::TOOLS {
        pages.push((name.to_string(), old_tool_page(name, tool.usage).render().into_bytes()));
    }
    Ok(pages)
}

fn command_page(command: Command) -> io::Result<(String, Vec<u8>)> {
    let name = command.get_display_name().unwrap_or(command.get_name()).to_owned();
    let after = command.get_after_long_help().or(command.get_after_help());
    let after = after.map(ToString::to_string).unwrap_or_default();
    let (notes, examples) = after.split_once("Examples:\n").unwrap_or((&after, ""));
    let mut ending = Roff::new();
    section(&mut ending, "NOTES", notes);
    section(&mut ending, "EXAMPLES", examples);
    let native = name.strip_prefix("cube-");
    let old_names = legacy::TOOLS.iter().map(|(name, _)| *name);
    let related = old_names.filter(|old| native.is_none_or(|it| it == legacy::native_name(old)));
    see_also(&mut ending, native.map(|_| "cube").into_iter().chain(related));

    let plain = command.after_help(None::<&str>).after_long_help(None::<&str>);
    let mut page = Vec::new();
    Man::new(plain).title(name.to_uppercase()).date(NO_DATE).source(SOURCE).render(&mut page)?;
    ending.to_writer(&mut page)?;
    Ok((name, page))
}

/// The old tools have no definition in clap, only the text of their help.
fn old_tool_page(name: &str, usage: &str) -> Roff {
    let native = legacy::native_name(name);
    let mut page = Roff::new();
    page.control("TH", [&name.to_uppercase(), "1", NO_DATE, SOURCE]);
    // A line that one long word fills cannot be justified.
    page.control("ad", ["l"]).control("SH", ["NAME"]);
    page.text([roman(format!("{name} - the command cube {native}, with the old tool's flags"))]);

    let is_form = |line: &&str| {
        line.starts_with("Usage:") || line.starts_with(' ') && line.trim_start().starts_with(name)
    };
    let forms: Vec<_> = usage.lines().take_while(is_form).collect();
    page.control("SH", ["SYNOPSIS"]);
    for form in &forms {
        page.text([roman(form.trim_start_matches("Usage:").trim())]).control("br", []);
    }
    let rest = &usage[forms.iter().map(|line| line.len() + 1).sum()..];
    let preface = "Under this name, cube takes the flags of the old tool and prints its layout.";
    section(&mut page, "DESCRIPTION", &format!("{preface}\n\n{rest}"));
    see_also(&mut page, [format!("cube-{native}").as_str(), "cube"].into_iter());
    page
}

/// Adds running text, and indented tables in which two spaces part a term from its meaning.
fn section(page: &mut Roff, heading: &str, help: &str) {
    if help.trim().is_empty() {
        return;
    }
    page.control("SH", [heading]);
    let mut in_paragraph = false;
    for line in help.lines() {
        let mut words = line.trim();
        let indent = line.len() - line.trim_start().len();
        let is_running_text = indent == 0 && !words.is_empty();
        if indent == 2 {
            let term;
            (term, words) = words.split_once("  ").unwrap_or((words, ""));
            page.control("TP", []).text([bold(term)]);
        } else if is_running_text && !in_paragraph {
            page.control("PP", []);
        }
        if !words.is_empty() {
            page.text([roman(words.trim())]);
        }
        in_paragraph = is_running_text;
    }
}

fn see_also<'a>(page: &mut Roff, names: impl Iterator<Item = &'a str>) {
    let mut lines: Vec<_> =
        names.flat_map(|name| [bold(name), roman("(1)"), line_break()]).collect();
    lines.pop();
    page.control("SH", ["SEE ALSO"]).text(lines);
}
