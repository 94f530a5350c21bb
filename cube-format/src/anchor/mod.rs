//! `anchor.xml`, the text that holds a report's [`Definitions`], and CUBE3 files, which extend it.
//!
//! Anchors in the wild are not well-formed XML: they have unquoted attributes, a bare `<` in
//! expressions, a bare `&` in names, and bytes that are not UTF-8. All of that is read.

mod element;
mod numbering;
mod parser;
mod read_metrics;
mod read_program;
mod read_severity;
mod read_spec;
mod read_system;
mod scanner;
mod shortcuts;
mod text;
mod window;
mod write;
mod xml_out;

use std::io::Read;

use parser::Parser;
pub use text::escape_xml;
pub use write::write;

use crate::{CnodeId, Definitions, Gunzip, MetricId, Result, Values};

/// The name of the archive member that holds the anchor.
pub const MEMBER_NAME: &str = "anchor.xml";

/// All that an anchor or a CUBE3 file says.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Anchor {
    /// The version of the syntax, such as `4.4`.
    pub version: String,
    /// The metrics, call paths and locations.
    pub definitions: Definitions,
    /// The values of a CUBE3 file. A row may end early; the rest is neutral.
    pub rows: Vec<(MetricId, CnodeId, Values)>,
    /// Of a spec: each CubePL text, between its metric and the line on which it starts.
    pub expression_lines: Vec<(MetricId, String, usize)>,
    /// What was odd but could be read.
    pub warnings: Vec<String>,
}

/// Reads an anchor or a CUBE3 file, plain or gzipped. Errors name the line.
pub fn read(mut input: impl Read) -> Result<Anchor> {
    let mut start = Vec::new();
    input.by_ref().take(2).read_to_end(&mut start)?;
    let mut input = start.as_slice().chain(input);
    if start == Gunzip::MAGIC {
        let mut inflated = Gunzip::new(input);
        let anchor = parser::parse(&mut inflated, Parser::document)?;
        // The checksum is verified only at the end of the stream.
        std::io::copy(&mut inflated.take(1 << 20), &mut std::io::sink())?;
        Ok(anchor)
    } else {
        parser::parse(&mut input, Parser::document)
    }
}

/// Reads a remapping spec, which defines only mirrors and metrics. Errors name the line.
pub fn read_spec(mut input: impl Read) -> Result<Anchor> {
    parser::parse(&mut input, Parser::spec)
}
