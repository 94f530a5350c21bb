//! `cube man-pages`

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use clap::CommandFactory;

use crate::{Error, Output, Result, manual};

const EXAMPLES: &str = "\
Examples:
  cube man-pages ~/.local/share/man/man1";

/// Write the manual pages of this program, its commands and the old tools
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Where to write them; it is made if missing
    folder: PathBuf,
}

pub(super) fn run(Arguments { folder }: Arguments, _: &mut Output) -> Result<()> {
    fs::create_dir_all(&folder).map_err(|cause| Error::in_file(&folder, cause))?;
    manual::pages(super::Program::command())?.into_iter().try_for_each(|(name, text)| {
        let path = folder.join(name + ".1");
        Output::write_whole(&path, |out| Ok(out.write_all(&text)?))
    })
}
