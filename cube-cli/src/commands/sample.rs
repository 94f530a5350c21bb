//! `cube sample`

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use cube_analysis::{SampleProgram, sample};

use crate::{Error, Output, Result};

const EXAMPLES: &str = "\
The program is a heat solver with MPI. Rank 0 reads its mesh alone, and has too much of the work in
`boundary`. Its times come from a model, so they are the same on every machine.

Examples:
  cube sample run && cube audit run       Find those two faults
  cube sample tuned --tuned               The same program with `boundary` balanced
  cube sample runs/n16 --ranks 16         One size for a scaling study";

/// Write a simulated measurement, to try the other commands on
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The experiment folder to make
    folder: PathBuf,
    /// The number of processes
    #[arg(long, value_name = "N", default_value_t = 4)]
    ranks: usize,
    /// Balance the work in `boundary`
    #[arg(long)]
    tuned: bool,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    let Arguments { folder, ranks, tuned } = arguments;
    let program = if tuned { SampleProgram::Tuned } else { SampleProgram::Unbalanced };
    let report = sample(program, ranks).map_err(Error::usage)?;

    // A real measurement must not be replaced by a simulated one.
    let path = folder.join("profile.cubex");
    if path.symlink_metadata().is_ok() {
        return Err(Error::in_file(&path, "it exists already; name a new folder"));
    }
    fs::create_dir_all(&folder).map_err(|cause| Error::in_file(&folder, cause))?;
    report.write(&path)?;
    Ok(writeln!(out, "Wrote {}.", path.display())?)
}
