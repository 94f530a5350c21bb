//! `cube convert`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cube_analysis::convert;
use cuber::files::is_cube3_name;
use cuber::{Clusters, OpenOptions, Report};

use crate::error::warn;
use crate::output::{Progress, spare_reports};
use crate::writing::{self, Destination};
use crate::{Output, Result, input};

const EXAMPLES: &str = "\
An output name that ends in .cube or .cube.gz gives CUBE3. Any other gives a .cubex with correct
sizes and checksums. Unless you ask, only large metrics that are nearly empty are compressed.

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
    /// Compress nothing, not even a large metric that is nearly empty
    #[arg(long, conflicts_with = "compress")]
    plain: bool,
}

pub(super) fn run(
    Arguments { input, destination, plain }: Arguments,
    _: &mut Output,
) -> Result<()> {
    let cube3 = destination.output.as_deref().filter(|path| is_cube3_name(path));
    // CUBE3 readers know no clusters.
    let clusters = if cube3.is_some() { Clusters::default() } else { Clusters::Stored };
    let report = if convert::is_tau_folder(&input) {
        read_tau(&input)?
    } else {
        input::open_with(&input, OpenOptions::new().as_stored().clusters(clusters))?
    };
    match cube3 {
        // CubeLib goes by the name, so only a .gz is compressed.
        Some(path) if destination.compress && !is_gzip_name(path) && !cubew::is_stream(path) => {
            save_as_cube3(report, &path.with_added_extension("gz"))
        }
        Some(path) => save_as_cube3(report, path),
        None => {
            let name = destination.output.as_deref().unwrap_or(Path::new("convert"));
            let options = cubew::Options::new().compress(destination.compress).plain(plain);
            writing::save_with(&report, name, options)
        }
    }
}

pub(crate) fn read_tau(folder: &Path) -> Result<Report> {
    let import = convert::read_tau(folder)?;
    import.warnings.iter().for_each(|warning| warn(folder, warning));
    Ok(import.report)
}

fn is_gzip_name(path: &Path) -> bool {
    path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("gz"))
}

pub(crate) fn save_as_cube3(report: Report, path: &Path) -> Result<()> {
    // CUBE3 has less room, so it may replace its input only if that is a CUBE3 file too.
    if !report.version().starts_with('3') || !report.path().is_file() {
        spare_reports(path, &[report.path().to_owned()])?;
    }
    convert::cube3_losses(&report).iter().for_each(|loss| warn(report.path(), loss));
    let progress = Progress::new(&format!("Writing {}", path.display()));
    let gzip = is_gzip_name(path);
    Ok(convert::save_as_cube3(&Arc::new(report), path, gzip, |share| progress.set(share))?)
}
