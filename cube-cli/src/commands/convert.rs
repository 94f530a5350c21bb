//! `cube convert`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cube_analysis::convert;
use cuber::{Clusters, OpenOptions, Report};

use crate::error::warn;
use crate::output::Progress;
use crate::writing::Destination;
use crate::{Output, Result, input};

const EXAMPLES: &str = "\
An output name that ends in .cube or .cube.gz gives CUBE3. Any other gives a .cubex with correct
sizes and checksums, which is uncompressed unless you ask.

Examples:
  cube convert profile.cubex --compress -o profile.cubex   Compress in place
  cube convert damaged.cubex -o mended.cubex               Repair, or decompress
  cube convert old.cube.gz -o new.cubex                    From CUBE3
  cube convert profile.cubex -o old.cube                   To CUBE3
  cube convert tau-run/ -o tau.cubex                       From TAU's profile.* or MULTI__*";

/// Compress, decompress or repair a report, or convert it from TAU and from or to CUBE3
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A report, or a folder of TAU profiles
    input: PathBuf,
    #[command(flatten)]
    destination: Destination,
}

pub(super) fn run(Arguments { input, destination }: Arguments, _: &mut Output) -> Result<()> {
    let output = destination.output.as_deref();
    let ends_in =
        |suffix| output.filter(|path| path.to_string_lossy().to_lowercase().ends_with(suffix));
    let (plain, gzipped) = (ends_in(".cube"), ends_in(".cube.gz"));
    let cube3 = plain.or(gzipped);
    // CUBE3 readers know no clusters.
    let clusters = if cube3.is_some() { Clusters::default() } else { Clusters::Stored };
    let report = match convert::is_tau_folder(&input) {
        true => read_tau(&input)?,
        false => input::open_with(&input, OpenOptions::new().clusters(clusters))?,
    };
    match cube3 {
        // CubeLib goes by the name, so only a .gz is compressed.
        Some(path) if destination.compress && gzipped.is_none() => {
            save_as_cube3(report, &path.with_added_extension("gz"))
        }
        Some(path) => save_as_cube3(report, path),
        None => destination.save(&report, "convert"),
    }
}

pub(crate) fn read_tau(folder: &Path) -> Result<Report> {
    let import = convert::read_tau(folder)?;
    import.warnings.iter().for_each(|warning| warn(folder, warning));
    Ok(import.report)
}

pub(crate) fn save_as_cube3(report: Report, path: &Path) -> Result<()> {
    convert::cube3_losses(&report).iter().for_each(|loss| warn(report.path(), loss));
    let progress = Progress::new(&format!("Writing {}", path.display()));
    let gzip = path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("gz"));
    Ok(convert::save_as_cube3(&Arc::new(report), path, gzip, |share| progress.set(share))?)
}
