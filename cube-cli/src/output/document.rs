//! Prints an audit or a scaling study in the form that the user wants.

use std::io::Write;
use std::path::PathBuf;

use cube_analysis::document::Document;
use serde::Serialize;

use super::{Output, json, spare_reports};
use crate::{Error, Result};

// For `#[command(flatten)]`.
#[derive(clap::Args)]
pub(crate) struct DocumentOptions {
    /// The file to write, such as page.html [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How to print the result [default: as the file's suffix says, or text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Form>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    Text,
    Markdown,
    Json,
    /// One page with plots, and without scripts
    Html,
}

impl DocumentOptions {
    fn form(&self) -> Result<Form> {
        let suffix = self.output.as_ref().and_then(|path| path.extension());
        let suffix = suffix.map(|suffix| suffix.to_string_lossy().to_lowercase());
        match (self.format, suffix.as_deref()) {
            (Some(form), _) => Ok(form),
            (None, None | Some("txt")) => Ok(Form::Text),
            (None, Some("md")) => Ok(Form::Markdown),
            (None, Some("json")) => Ok(Form::Json),
            (None, Some("html" | "htm")) => Ok(Form::Html),
            (None, Some(other)) => Err(Error::usage(format_args!(
                "the suffix .{other} is none of .html, .md, .json and .txt; add --format"
            ))),
        }
    }

    /// Fails now if [`print`](Self::print) would refuse the options after all the work.
    pub(crate) fn check(&self) -> Result<()> {
        self.form().map(drop)
    }

    /// `inputs` are the files that the output must not replace.
    pub(crate) fn print(
        &self,
        result: &impl Serialize,
        document: &Document,
        inputs: &[PathBuf],
        out: &mut Output,
    ) -> Result<()> {
        let mut bytes = Vec::new();
        match self.form()? {
            Form::Text => bytes.extend(document.to_text().bytes()),
            Form::Markdown => bytes.extend(document.to_markdown().bytes()),
            Form::Html => bytes.extend(document.to_html().bytes()),
            Form::Json => {
                json::push(&mut bytes, result);
                bytes.push(b'\n');
            }
        }
        let Some(path) = &self.output else { return Ok(out.write_all(&bytes)?) };
        spare_reports(path, inputs)?;
        Output::write_whole(path, |file| Ok(file.write_all(&bytes)?))
    }
}
