//! One HTML file with the page, its engine and some reports. `web/src/standalone/packed.ts` reads it.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use cuber::{Error, ErrorKind, OpenOptions, Result};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::page;
use crate::store::{AddedFiles, Folders, Store};

/// A browser holds the whole file as text, and the reports once more as bytes.
const MAX_BYTES: u64 = 256 << 20;
/// A trace that merely lies beside a report goes in up to this size, since pages are mailed.
const MAX_UNNAMED_TRACE_BYTES: u64 = 16 << 20;
/// The page unpacks one piece at a time.
const PIECE_BYTES: u64 = 4 << 20;

/// Writes a file as elements that no browser runs. Names are encoded too, so none can be markup.
fn pack(out: &mut dyn Write, role: &str, name: &str, mut content: impl Read) -> io::Result<()> {
    writeln!(
        out,
        r#"<div hidden data-packed="{role}" data-name="{}">"#,
        BASE64_STANDARD.encode(name)
    )?;
    loop {
        let mut piece = GzEncoder::new(Vec::new(), Compression::new(2));
        if io::copy(&mut content.by_ref().take(PIECE_BYTES), &mut piece)? == 0 {
            return writeln!(out, "</div>");
        }
        let text = BASE64_STANDARD.encode(piece.finish()?);
        writeln!(out, r#"<script type="text/plain">{text}</script>"#)?;
    }
}

fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| Error::from(error).in_file(path))
}

impl Folders {
    /// The traces that were named or belong to a report, each with that report's path.
    fn traces(&self, reports: &[(String, PathBuf)]) -> Vec<(String, Option<String>)> {
        let of_report =
            |(path, _): &(String, _)| Some((self.trace_of(Some(path))?.0, path.clone()));
        let linked = reports.iter().filter_map(of_report);
        let mut traces: Vec<_> = linked.map(|(trace, report)| (trace, Some(report))).collect();
        for trace in self.roots.iter().filter_map(|(name, _)| self.trace_at(name)) {
            if traces.iter().all(|(known, _)| *known != trace) {
                traces.push((trace, None));
            }
        }
        traces
    }

    /// The name in the page and the place on disk of each file of a trace.
    fn files_of_trace(&self, trace: &str, report: Option<&str>) -> Result<Vec<(String, PathBuf)>> {
        let store: &dyn Store = self;
        let files = store.with_trace(trace, |reader| reader.summary())?.files;
        let (_, main) = self.resolve(trace)?;
        let own_name = main.file_name().unwrap_or_default().to_string_lossy();
        let prefix = match report {
            Some(report) => AddedFiles::companion_path(report, ""),
            None => trace.strip_suffix(&*own_name).map_or(format!("{trace}/"), str::to_owned),
        };
        // The page knows a trace by its suffix, which a Pajé file need not have.
        let has_suffix = cube_trace::is_trace_name(&main) || cube_trace::is_archive_name(&main);
        let suffix = if has_suffix { "" } else { ".paje" };
        let named = |file: PathBuf| {
            let below = main.parent().and_then(|folder| file.strip_prefix(folder).ok());
            (format!("{prefix}{}{suffix}", below.unwrap_or(&file).display()), file)
        };
        Ok(files.into_iter().filter(|file| file.is_file()).map(named).collect())
    }

    /// The path and the file of each report that was named.
    pub fn reports(&self) -> Result<Vec<(String, PathBuf)>> {
        let roots = self.roots.iter().filter(|(name, _)| self.trace_at(name).is_none());
        let report = |(name, real): &(String, PathBuf)| {
            let path = self.report_at(name).map_err(|_| {
                let cause = "it is no folder of one run; name each report or run";
                Error::new(ErrorKind::Invalid, cause).in_file(real)
            })?;
            let (_, file) = self.resolve(&path)?;
            Ok((path, file))
        };
        roots.map(report).collect()
    }

    /// Writes a page that needs no server, with the plugins and what was named.
    ///
    /// Gives the traces that lie beside a report, and are left out for their size.
    pub fn export(&self, out: &mut dyn Write) -> Result<Vec<String>> {
        let reports = self.reports()?;
        for (_, file) in &reports {
            OpenOptions::new().open(file)?.check_layout()?;
        }
        let mut files = reports.clone();
        let mut left_out = Vec::new();
        for (trace, report) in self.traces(&reports) {
            let is_named = report.is_none() || self.named.contains(&self.resolve(&trace)?.1);
            let is_small = self.trace_bytes(&trace).is_some_and(|it| it <= MAX_UNNAMED_TRACE_BYTES);
            if is_named || is_small {
                files.extend(self.files_of_trace(&trace, report.as_deref())?);
            } else {
                left_out.push(trace);
            }
        }
        let mut bytes = 0;
        for (_, file) in &files {
            bytes += open(file)?.metadata()?.len();
            if bytes > MAX_BYTES {
                let cause = "a page holds at most 256 MiB; drop this one on an empty page";
                return Err(Error::new(ErrorKind::Limit, cause).in_file(file));
            }
        }
        let lacks = |cause| Error::new(ErrorKind::Unsupported, cause);
        let (page, engine) = (page::whole_page().map_err(lacks)?, page::engine().map_err(lacks)?);
        out.write_all(page.as_bytes())?;
        pack(out, "engine", "", engine)?;
        for (_, file) in &self.plugins {
            pack(out, "plugin", "", open(file)?)?;
        }
        for (path, file) in &files {
            pack(out, "file", path, open(file)?)?;
        }
        for (path, _) in &reports {
            for (name, text) in self.companions(path)? {
                pack(out, "file", &AddedFiles::companion_path(path, name), text.as_bytes())?;
            }
        }
        // Lets the page tell that it has arrived whole.
        pack(out, "end", "", io::empty())?;
        Ok(left_out)
    }
}
