//! The definitions with or without a file behind them, and the policy for errors.

use std::collections::HashSet;
use std::path::PathBuf;

use cube_c_support::{print_error, set_last_error};
use cubew::{Definitions, Error, Options, Result, Writer};

use crate::invalid;

const LIBRARY: &str = "cubew";
/// A misuse in a loop must not flood a job's log.
const MOST_WARNINGS: usize = 10;
const COMPRESSION: &str = "CUBEW_ZLIB_COMPRESSION";

/// Why nothing more goes into the file.
#[derive(Default)]
enum Reason {
    #[default]
    Slave,
    Complete,
    Failed(String),
}

/// Without a writer the definitions live on: Score-P checks no result and keeps using its handles.
#[derive(Default)]
pub(crate) struct Output {
    path: PathBuf,
    writer: Option<Writer>,
    definitions: Definitions,
    reason: Reason,
    warnings: Vec<String>,
    pub(crate) compresses: bool,
    pub(crate) has_refused: bool,
}

impl Output {
    pub(crate) fn without_file(path: PathBuf) -> Self {
        Self { path, ..Self::default() }
    }

    pub(crate) fn create_file(&mut self) {
        let wish = self.wants_compression();
        self.compresses = wish == Some(true);
        let options = Options::new().compress(self.compresses).plain(wish == Some(false));
        match options.create(&self.path, Definitions::new()) {
            Ok(writer) => self.writer = Some(writer),
            Err(error) => self.fail(error),
        }
    }

    /// `None` leaves it to the writer.
    fn wants_compression(&mut self) -> Option<bool> {
        let switch = std::env::var_os(COMPRESSION).unwrap_or_default();
        match switch.to_string_lossy().trim().to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            "" => None,
            _ => {
                self.warn(invalid(format!(
                    "{COMPRESSION}={switch:?} is neither true nor false; nothing is compressed"
                )));
                Some(false)
            }
        }
    }

    #[inline]
    pub(crate) fn definitions(&self) -> &Definitions {
        self.writer.as_ref().map_or(&self.definitions, Writer::definitions)
    }

    #[inline]
    pub(crate) fn edit(&mut self) -> &mut Definitions {
        if matches!(self.reason, Reason::Complete) {
            self.refuse(invalid("definitions after cube_write_finish are not in the report"));
        }
        self.writer.as_mut().map_or(&mut self.definitions, Writer::definitions_mut)
    }

    /// Takes a step on the file, if there is one. If the step fails, so does the report.
    #[inline]
    pub(crate) fn write(&mut self, step: impl FnOnce(&mut Writer) -> Result<()>) {
        let written = match (&mut self.writer, &self.reason) {
            (Some(writer), _) => step(writer),
            (None, Reason::Complete) => {
                Err(invalid("data after cube_write_finish is not in the report"))
            }
            (None, _) => Ok(()),
        };
        if let Err(error) = written {
            self.fail(error);
        }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.writer.is_some()
    }

    pub(crate) fn close(&mut self) {
        self.write(Writer::close);
        if self.is_open() {
            self.stop(Reason::Complete);
            self.warn_of_repeated_names();
            self.warn_of_empty_groups();
        }
    }

    fn warn_of_empty_groups(&mut self) {
        let all = self.definitions();
        if let Some(empty) = all.groups().find(|&id| all.locations_of(id).len() == 0) {
            let rank = all.group(empty).rank;
            self.warn(invalid(format!(
                "process {rank} has no location, which CubeLib cannot read"
            )));
        }
    }

    /// A metric can be renamed, so only the final names count.
    fn warn_of_repeated_names(&mut self) {
        let (all, mut seen) = (self.definitions(), HashSet::new());
        let names = all.metrics().map(|id| &all.metric(id).name);
        let repeated: Vec<_> = names.filter(|&name| !seen.insert(name)).cloned().collect();
        for name in repeated {
            let name = name.escape_debug();
            self.warn(invalid(format!("more than one metric has the unique name '{name}'")));
        }
    }

    /// Whether the report has failed. If so, the cause becomes the last error again.
    pub(crate) fn recall_failure(&self) -> bool {
        let Reason::Failed(message) = &self.reason else { return false };
        set_last_error(message);
        true
    }

    /// Tells of a call that had no effect. The report goes on without it.
    #[cold]
    pub(crate) fn refuse(&mut self, error: Error) {
        self.has_refused = true;
        self.warn(error);
    }

    /// Prints a line, unless it is a repeat or one too many.
    #[cold]
    pub(crate) fn warn(&mut self, error: Error) {
        if self.recall_failure() {
            return;
        }
        let message = error.in_file(&self.path).to_string();
        set_last_error(&message);
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&message) {
            let is_last = self.warnings.len() + 1 == MOST_WARNINGS;
            let note = if is_last { " (further warnings are not shown)" } else { "" };
            print_error(LIBRARY, &format!("{message}{note}"));
            self.warnings.push(message);
        }
    }

    /// Gives the report up, with one line. Whatever goes wrong after that is not news.
    #[cold]
    pub(crate) fn fail(&mut self, error: Error) {
        if self.recall_failure() {
            return;
        }
        let note = if self.is_open() { "; no report is written" } else { "" };
        let message = format!("{}{note}", error.in_file(&self.path));
        set_last_error(&message);
        print_error(LIBRARY, &message);
        self.stop(Reason::Failed(message));
    }

    fn stop(&mut self, reason: Reason) {
        if let Some(writer) = self.writer.take() {
            self.definitions = writer.into_definitions();
        }
        self.reason = reason;
    }
}
