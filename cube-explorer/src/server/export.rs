//! One HTML file with the page, its engine and some reports. `web/src/standalone/packed.ts` reads it.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use cuber::{Error, ErrorKind, OpenOptions, Result};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::{Folders, page};
use crate::Store;

/// A browser holds the whole file as text, and the reports once more as bytes.
const MAX_BYTES: u64 = 256 << 20;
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
    /// The names of the traces among what was named or found, which only a server can show.
    pub fn traces(&self) -> impl Iterator<Item = &str> {
        let names = self.roots.iter().map(|(name, _)| name.as_str());
        names.filter(|name| self.trace_at(name).is_some())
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

    /// Writes a page that needs no server, with the reports that were named and the plugins.
    pub fn export(&self, out: &mut dyn Write) -> Result<()> {
        let (reports, mut bytes) = (self.reports()?, 0);
        for (_, file) in &reports {
            OpenOptions::new().open(file)?.check_layout()?;
            bytes += open(file)?.metadata()?.len();
            if bytes > MAX_BYTES {
                let cause =
                    "a page holds at most 256 MiB of reports; drop this one on an empty page";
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
        for (path, file) in &reports {
            pack(out, "file", path, open(file)?)?;
            for (name, text) in self.companions(path)? {
                pack(out, "file", &crate::Shelf::companion_path(path, name), text.as_bytes())?;
            }
        }
        // Lets the page tell that it has arrived whole.
        Ok(pack(out, "end", "", io::empty())?)
    }

    /// The name and the text of each file beside a report that the explorer shows.
    pub(crate) fn companions(&self, path: &str) -> Result<Vec<(&'static str, String)>> {
        let read = |name| Ok(self.read_beside(path, name)?.map(|text| (name, text)));
        crate::side::COMPANIONS.into_iter().filter_map(|name| read(name).transpose()).collect()
    }
}
