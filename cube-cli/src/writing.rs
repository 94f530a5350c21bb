//! What the commands that write a report share.

use std::path::{Path, PathBuf};

use cube_analysis::SystemShape;
use cuber::Report;
pub(crate) use cuber::files::without_suffix as stem;

use crate::output::Progress;
use crate::{Error, Result, input};

// For `#[command(flatten)]`.
#[derive(clap::Args)]
pub(crate) struct Destination {
    /// The report to write; .cubex is added if missing. It may be an input [default: named after the command]
    #[arg(short, long, value_name = "NAME")]
    pub(crate) output: Option<PathBuf>,

    /// Compress the new report
    #[arg(long)]
    pub(crate) compress: bool,
}

impl Destination {
    /// The destination of an old tool's `-o`.
    pub(crate) fn plain(output: Option<&Path>) -> Self {
        Self { output: output.map(Path::to_owned), compress: false }
    }

    /// The file that [`save`](Self::save) would write.
    pub(crate) fn path(&self, default_name: &str) -> PathBuf {
        with_ending(self.output.as_deref().unwrap_or(default_name.as_ref()), "")
    }

    /// Writes the report under the chosen name, or else as `default_name`.
    pub(crate) fn save(&self, report: &Report, default_name: impl AsRef<Path>) -> Result<()> {
        save(report, self.output.as_deref().unwrap_or(default_name.as_ref()), self.compress)
    }
}

/// Writes `name.cubex`, showing progress. A given suffix is not doubled, and a stream gets none.
pub(crate) fn save(report: &Report, name: &Path, compress: bool) -> Result<()> {
    save_with(report, name, cubew::Options::new().compress(compress))
}

/// Like [`save`], with any options.
pub(crate) fn save_with(report: &Report, name: &Path, options: cubew::Options) -> Result<()> {
    if matches!(name.as_os_str().as_encoded_bytes(), [] | [.., b'/' | b'.'] | [b'-']) {
        return Err(Error::usage(format_args!(
            "the output must name a file, which '{}' does not",
            name.display()
        )));
    }
    let path = if cubew::is_stream(name) { name.to_owned() } else { with_ending(name, "") };
    let progress = Progress::new(&format!("Writing {}", path.display()));
    cube_analysis::save_with_progress(report, &path, options, |share| progress.set(share))?;
    drop(progress);
    input::show_warnings(report);
    Ok(())
}

/// `name` without `.cubex`, then `ending`, then `.cubex`.
pub(crate) fn with_ending(name: &Path, ending: &str) -> PathBuf {
    let has_suffix = name.extension().is_some_and(|suffix| suffix == "cubex");
    let mut path =
        if has_suffix { name.with_extension("") } else { name.to_owned() }.into_os_string();
    path.push(ending);
    path.push(".cubex");
    path.into()
}

// For `#[command(flatten)]`.
#[derive(Clone, Copy, clap::Args)]
pub(crate) struct SystemOption {
    /// The levels above the processes in the new report
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    system: Shape,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Shape {
    /// Each process on its host in the first report that has it
    #[default]
    Keep,
    /// Only machines, nodes and node cards
    Reduce,
    /// One virtual node
    Collapse,
}

impl SystemOption {
    pub(crate) fn shape(self) -> SystemShape {
        match self.system {
            Shape::Keep => SystemShape::Keep,
            Shape::Reduce => SystemShape::Reduce,
            Shape::Collapse => SystemShape::Collapse,
        }
    }
}
