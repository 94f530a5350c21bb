//! The options that choose a view of a report.

use std::path::Path;
use std::sync::Arc;

use cuber::{OpenOptions, Report, Tasks};

use crate::{Result, input};

// For `#[command(flatten)]`.
#[derive(clap::Args)]
pub(crate) struct ViewOptions {
    /// Add up the iterations of each dynamic region, in place of showing each
    #[arg(long)]
    pub(crate) fold_iterations: bool,
    /// Show what OpenMP tasks call in a tree of its own, TASKS, as CubeGUI does
    #[arg(long)]
    detach_tasks: bool,
    /// Show CubeLib's call tree and cells, in which tasks count twice
    #[arg(long)]
    as_stored: bool,
}

impl ViewOptions {
    pub(crate) fn open_options(&self) -> OpenOptions {
        let options =
            if self.as_stored { OpenOptions::new().as_stored() } else { OpenOptions::new() };
        if self.detach_tasks { options.tasks(Tasks::Detached) } else { options }
    }

    pub(crate) fn open(&self, path: &Path) -> Result<Report> {
        let report = input::open_with(path, self.open_options())?;
        if !self.fold_iterations {
            return Ok(report);
        }
        Ok(cube_analysis::fold_all_iterations(&Arc::new(report)))
    }
}
