//! One table, as aligned text, JSON or CSV, in bounded memory.

use std::borrow::Cow;
use std::collections::HashSet;
use std::iter::repeat_n;

use cube_analysis::export::adds_up;
use cuber::{Metric, Value};

use super::number::Style;
use super::{Output, escape, printable, value};
use crate::Result;

/// How much text is held back to find the widths of the columns.
const HELD_BYTES: usize = 1 << 22;
/// A longer cell, such as a C++ template's name, sticks out and does not widen its column.
const WIDEST_COLUMN: usize = 72;
const DEEPEST_INDENT: u32 = 40;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

// For `#[command(flatten)]`.
#[derive(Clone, Copy, clap::Args)]
pub(crate) struct FormatOption {
    /// How to print the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub(crate) format: Format,
}

/// Strings, numbers, values, booleans and options of those convert into it.
#[derive(Clone, Debug)]
pub(crate) enum Cell<'a> {
    /// Blank, or `null`.
    Empty,
    Text(Cow<'a, str>),
    Value(Value),
    /// A number with its own style in text. JSON and CSV have all its digits.
    Styled(f64, Style),
    Bool(bool),
}

macro_rules! cell_from {
    ($($from:ty => $convert:expr,)*) => {$(
        impl<'a> From<$from> for Cell<'a> {
            fn from(content: $from) -> Self {
                $convert(content)
            }
        }
    )*};
}

cell_from! {
    &'a str => |text| Cell::Text(Cow::Borrowed(text)),
    String => |text| Cell::Text(Cow::Owned(text)),
    Value => Cell::Value,
    bool => Cell::Bool,
    f64 => |number| Cell::Value(Value::Double(number)),
    i64 => |number| Cell::Value(Value::Int(number)),
    u64 => |number| Cell::Value(Value::UInt(number)),
    usize => |number| Cell::Value(Value::UInt(number as u64)),
}

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(content: Option<T>) -> Self {
        content.map_or(Self::Empty, Into::into)
    }
}

impl Cell<'_> {
    /// A share of the whole run. A ratio, a minimum and their like have none.
    pub(crate) fn percent(metric: &Metric, part: &Value, whole: &Value) -> Self {
        match adds_up(metric) && whole.to_f64() != 0.0 {
            true => Self::Styled(100.0 * part.to_f64() / whole.to_f64(), Style::F(1)),
            false => Self::Empty,
        }
    }

    pub(crate) fn push_text(&self, out: &mut Vec<u8>, style: Style) {
        match self {
            Self::Empty => {}
            Self::Text(text) => out.extend_from_slice(printable(text).as_bytes()),
            Self::Value(content) => value::push(out, content, style),
            Self::Styled(number, style) => style.push(out, *number),
            Self::Bool(truth) => out.extend_from_slice(if *truth { b"yes" } else { b"no" }),
        }
    }

    pub(crate) fn push_json(&self, out: &mut Vec<u8>) {
        match self {
            Self::Empty => out.extend_from_slice(b"null"),
            Self::Text(text) => escape::push_json(out, text),
            Self::Value(content) => value::push_json(out, content),
            Self::Styled(number, _) => value::push_json(out, &Value::Double(*number)),
            Self::Bool(truth) => out.extend(truth.to_string().bytes()),
        }
    }

    fn push_csv(&self, out: &mut Vec<u8>) {
        match self {
            Self::Text(text) => escape::push_csv(out, text),
            Self::Value(content) if value::is_absent(content) => {}
            Self::Value(
                content @ (Value::Double(_)
                | Value::Min(_)
                | Value::Max(_)
                | Value::Int(_)
                | Value::UInt(_)),
            ) => value::push(out, content, Style::Exact),
            Self::Value(content) => {
                escape::push_csv(out, &value::show(content, Style::Exact).to_string())
            }
            Self::Styled(number, _) => Style::Exact.push(out, *number),
            Self::Bool(_) => self.push_json(out),
            Self::Empty => {}
        }
    }
}

/// A name in a tree. Only text shows the depth, and as a number once that would fill the line.
pub(crate) fn indented(format: Format, depth: u32, name: &str) -> Cell<'_> {
    let indent = 2 * depth.min(DEEPEST_INDENT) as usize;
    match format {
        Format::Text if depth > DEEPEST_INDENT => format!("{:indent$}[{depth}] {name}", "").into(),
        Format::Text => format!("{:indent$}{name}", "").into(),
        _ => name.into(),
    }
}

#[derive(Default)]
struct Column {
    json_key: Vec<u8>,
    width: usize,
    has_numbers: bool,
}

/// JSON is an array with one object for each row. In text, numbers align to the right.
pub(crate) struct Table<'a> {
    out: &'a mut Output,
    format: Format,
    style: Style,
    columns: Vec<Column>,
    has_rows: bool,
    /// Cells of text that wait for their widths, each ended by a newline.
    held: Vec<u8>,
}

impl<'a> Table<'a> {
    /// A heading that repeats an earlier one gets a `_` appended.
    pub(crate) fn new(
        out: &'a mut Output,
        format: Format,
        headings: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let (columns, held) = (Vec::new(), Vec::new());
        let mut table = Self { out, format, style: Style::Brief, columns, has_rows: false, held };
        let (mut names, mut taken) = (Vec::new(), HashSet::new());
        for heading in headings {
            let (mut name, mut column) = (heading.into(), Column::default());
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            escape::push_json(&mut column.json_key, &name);
            column.json_key.push(b':');
            table.columns.push(column);
            names.push(Cell::from(name));
        }
        match format {
            Format::Json => table.out.buffer.push(b'['),
            _ => table.push_row(names),
        }
        table
    }

    /// A whole table at once.
    pub(crate) fn print<'c>(
        out: &'a mut Output,
        format: Format,
        headings: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell<'c>>>,
    ) -> Result<()> {
        let mut table = Self::new(out, format, headings);
        rows.into_iter().try_for_each(|cells| table.row(cells))?;
        table.finish()
    }

    /// Sets the style of numbers in text, which is otherwise [`Style::Brief`].
    pub(crate) fn with_style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// Adds a row, which has one cell for each heading.
    pub(crate) fn row<'c>(&mut self, cells: impl IntoIterator<Item = Cell<'c>>) -> Result<()> {
        self.push_row(cells);
        self.has_rows = true;
        if self.held.len() > HELD_BYTES {
            self.release_text()?;
        }
        Ok(self.out.spill()?)
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        if self.format == Format::Json {
            self.out.buffer.extend_from_slice(if self.has_rows { b"\n]\n" } else { b"]\n" });
        }
        self.release_text()
    }

    fn push_row<'c>(&mut self, cells: impl IntoIterator<Item = Cell<'c>>) {
        let (out, mut cells) = (&mut self.out.buffer, cells.into_iter());
        if self.format == Format::Json {
            out.extend_from_slice(if self.has_rows { b",\n{" } else { b"\n{" });
        }
        for (at, column) in self.columns.iter_mut().enumerate() {
            let cell = cells.next().expect("a row has a cell for each heading");
            if at > 0 && self.format != Format::Text {
                out.push(b',');
            }
            match self.format {
                Format::Csv => cell.push_csv(out),
                Format::Json => {
                    out.extend_from_slice(&column.json_key);
                    cell.push_json(out);
                }
                Format::Text => {
                    let start = self.held.len();
                    cell.push_text(&mut self.held, self.style);
                    column.width =
                        width_of(&self.held[start..]).min(WIDEST_COLUMN).max(column.width);
                    column.has_numbers |= matches!(cell, Cell::Value(_) | Cell::Styled(..));
                    self.held.push(b'\n');
                }
            }
        }
        match self.format {
            Format::Csv => out.push(b'\n'),
            Format::Json => out.push(b'}'),
            Format::Text => {}
        }
    }

    fn release_text(&mut self) -> Result<()> {
        let cells = self.held.split_inclusive(|&byte| byte == b'\n');
        let mut owed_spaces = 0;
        for (cell, (at, column)) in cells.zip(self.columns.iter().enumerate().cycle()) {
            let text = &cell[..cell.len() - 1];
            let padding = column.width.saturating_sub(width_of(text));
            let before = if column.has_numbers { padding } else { 0 };
            owed_spaces += before;
            if !text.is_empty() {
                self.out.buffer.extend(repeat_n(b' ', std::mem::take(&mut owed_spaces)));
                self.out.buffer.extend_from_slice(text);
            }
            owed_spaces += padding - before + 2;
            if at + 1 == self.columns.len() {
                owed_spaces = 0;
                self.out.buffer.push(b'\n');
                self.out.spill()?;
            }
        }
        self.held.clear();
        Ok(())
    }
}

/// The characters of UTF-8 text.
fn width_of(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}
