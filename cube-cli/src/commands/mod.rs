//! The subcommands of `cube`, one in each file.
//!
//! A command is a `clap::Args` struct named `Arguments`, whose doc comment is its help and whose
//! `after_help` has examples, and a function `run(Arguments, &mut Output) -> Result<()>`.

mod audit;
mod callers;
mod calltree;
mod canonize;
mod clean;
mod cmp;
mod commoncalltree;
mod completions;
pub(crate) mod convert;
mod cut;
mod derive;
mod diff;
mod dump;
mod exclusify;
mod export;
mod imbalance;
mod inclusify;
mod info;
mod is_empty;
mod man_pages;
mod mean;
mod merge;
mod nodeview;
mod old_names;
mod part;
mod pop;
mod regioninfo;
pub(crate) mod remap;
mod sample;
pub(crate) mod sanity;
mod scale;
mod scaling;
pub(crate) mod score;
mod series;
mod stat;
pub(crate) mod topoassist;
mod trace;
mod view;

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

use clap::Parser;

use crate::{Output, Result};

macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        enum Command {
            $($variant($module::Arguments),)*
        }

        fn run(command: Command, out: &mut Output) -> Result<()> {
            match command {
                $(Command::$variant(arguments) => $module::run(arguments, out),)*
            }
        }
    };
}

// In the order of `cube --help`.
commands! {
    // Advise
    Audit => audit,
    Scaling => scaling,
    Pop => pop,
    Score => score,

    // Inspect
    View => view,
    Info => info,
    Dump => dump,
    Stat => stat,
    Calltree => calltree,
    Callers => callers,
    Imbalance => imbalance,
    Regioninfo => regioninfo,
    Nodeview => nodeview,
    IsEmpty => is_empty,
    Sanity => sanity,
    Trace => trace,

    // Derive
    Remap => remap,
    Derive => derive,

    // Combine and compare
    Diff => diff,
    Merge => merge,
    Mean => mean,
    Scale => scale,
    Series => series,
    Cmp => cmp,

    // Reshape
    Cut => cut,
    Part => part,
    Clean => clean,
    Canonize => canonize,
    Commoncalltree => commoncalltree,
    Inclusify => inclusify,
    Exclusify => exclusify,
    Topoassist => topoassist,

    // Convert
    Convert => convert,
    Export => export,

    // The program itself
    Sample => sample,
    Completions => completions,
    ManPages => man_pages,
    OldNames => old_names,
}

const EXAMPLES: &str = "\
A REPORT is a .cubex or .cube file, an experiment folder, or a zip file that holds one.

Examples:
  cube audit profile.cubex                What should be fixed first?
  cube profile.cubex                      Explore it in the browser
  cube info profile.cubex                 What is in this report?
  cube dump profile.cubex --metric time   The time of every call path
  cube sample run                         Make a report to try these on
  cube help dump                          More on one command";

/// Inspect, compare and transform Cube performance reports
#[derive(Parser)]
#[command(name = "cube", bin_name = "cube", version, after_help = EXAMPLES, max_term_width = 100)]
struct Program {
    #[command(subcommand)]
    command: Command,
}

/// The command line, in which a path in place of a command means `view`.
fn with_command(mut words: Vec<OsString>) -> Vec<OsString> {
    let is_path = |word: &OsString| {
        let text = word.to_string_lossy();
        let is_command = text == "help" || <Command as clap::Subcommand>::has_subcommand(&text);
        !is_command
            && !text.starts_with('-')
            && (text.contains(['.', '/']) || Path::new(word).exists())
    };
    if words.get(1).is_some_and(is_path) {
        words.insert(1, "view".into());
    }
    words
}

pub(crate) fn start(words: Vec<OsString>, out: &mut Output) -> Result<()> {
    match Program::try_parse_from(with_command(words)) {
        Ok(program) => run(program.command, out),
        Err(error) if error.use_stderr() => error.exit(),
        Err(help) => Ok(help.print().and_then(|()| std::io::stdout().flush())?),
    }
}

#[test]
fn the_arguments_of_every_command_are_consistent() {
    <Program as clap::CommandFactory>::command().debug_assert();
}

#[test]
fn a_short_flag_is_the_initial_of_its_long_one_and_the_common_letters_never_vary() {
    let common = ["exclusive", "inclusive", "metric", "output", "region"];
    let program = <Program as clap::CommandFactory>::command();
    // `score` keeps the letters of scorep-score.
    for command in program.get_subcommands().filter(|command| command.get_name() != "score") {
        for flag in command.get_arguments() {
            let (Some(long), short) = (flag.get_long(), flag.get_short()) else { continue };
            let place = format!("{} --{long}", command.get_name());
            assert!(short.is_none_or(|short| long.starts_with(short)), "{place}");
            let has_common_letter =
                short.is_some_and(|short| common.iter().any(|name| name.starts_with(short)));
            assert_eq!(has_common_letter, common.contains(&long), "{place}");
        }
    }
}
