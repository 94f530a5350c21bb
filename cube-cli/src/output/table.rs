//! One table, as aligned text, JSON or CSV, in bounded memory.

use std::borrow::Cow;
use std::collections::HashSet;

use cuber::{Derivation, Metric, MetricId, Report, Value};

use super::column::TextColumn;
use super::json::{self, JsonValue};
use super::number::Style;
use super::{Output, escape, printable, value};
use crate::Result;

/// How much text is held back to find the widths of the columns.
const HELD_BYTES: usize = 1 << 22;
const DEEPEST_INDENT: u32 = 40;
/// These start a held cell that is a number: one as text, or one that waits for its notation.
/// Control characters in text are escaped, so no other cell starts so.
const NUMBER: u8 = 1;
const PENDING: u8 = 2;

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
    pub(crate) fn percent(report: &Report, metric: MetricId, part: &Value, whole: &Value) -> Self {
        let percent = 100.0 * part.to_f64() / whole.to_f64();
        let is_share = report.adds_up(metric) && percent.is_finite();
        if is_share { Self::Styled(percent, Style::F(1)) } else { Self::Empty }
    }

    /// The number of a cell that holds one, apart from integers and composite values.
    fn double(&self) -> Option<f64> {
        match *self {
            Self::Value(Value::Double(number) | Value::Min(number) | Value::Max(number)) => {
                Some(number)
            }
            _ => None,
        }
    }

    fn has_no_value(&self) -> bool {
        matches!(self, Self::Value(content) if content.is_absent())
            || self.double().is_some_and(f64::is_nan)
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
            Self::Empty => json::push(out, &()),
            Self::Text(text) => json::push(out, text),
            Self::Value(content) => json::push(out, &JsonValue(content)),
            Self::Styled(number, _) => json::push(out, number),
            Self::Bool(truth) => json::push(out, truth),
        }
    }

    fn push_csv(&self, out: &mut Vec<u8>) {
        match self {
            Self::Text(text) => escape::push_csv(out, text),
            _ if self.has_no_value() => {}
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
pub(crate) fn indented<'a>(format: Format, depth: u32, name: impl Into<Cow<'a, str>>) -> Cell<'a> {
    let name = name.into();
    let indent = 2 * depth.min(DEEPEST_INDENT) as usize;
    match format {
        Format::Text if depth > DEEPEST_INDENT => format!("{:indent$}[{depth}] {name}", "").into(),
        Format::Text => format!("{:indent$}{name}", "").into(),
        _ => Cell::Text(name),
    }
}

/// What a column is called: by programs, and in text for people.
#[derive(Clone, Debug)]
pub(crate) struct Heading {
    key: String,
    text: String,
}

impl From<String> for Heading {
    fn from(key: String) -> Self {
        Self { text: key.clone(), key }
    }
}

impl From<&str> for Heading {
    fn from(key: &str) -> Self {
        key.to_owned().into()
    }
}

impl Heading {
    pub(crate) fn of_metric(metric: &Metric) -> Self {
        Self::from(metric.name.as_str()).with_unit(&metric.unit)
    }

    /// The heading of a [percentage](Cell::percent), which says what it is of in a difference.
    pub(crate) fn of_percent(report: &Report) -> Self {
        let is_difference = Derivation::of(report.definitions()) == Some(Derivation::Difference);
        if is_difference { "percent_of_changes" } else { "percent" }.into()
    }

    /// Counts need no unit.
    pub(crate) fn unit_symbol(unit: &str) -> Option<&str> {
        match unit {
            "" | "occ" | "#" => None,
            "sec" => Some("s"),
            _ => Some(unit),
        }
    }

    pub(crate) fn with_unit(self, unit: &str) -> Self {
        match Self::unit_symbol(unit) {
            Some(symbol) => Self { text: format!("{} [{symbol}]", self.text), ..self },
            None => self,
        }
    }

    /// Programs get the run's place, counted from 1, and people its name.
    pub(crate) fn of_run(self, place: usize, name: &str) -> Self {
        Self { key: format!("{}@{}", self.key, place + 1), text: format!("{name}: {}", self.text) }
    }

    /// What stands in a table of this format.
    pub(crate) fn into_name(self, format: Format) -> String {
        if format == Format::Text { self.text } else { self.key }
    }
}

#[derive(Default)]
struct Column {
    json_key: Vec<u8>,
    text: TextColumn,
}

/// JSON is an array with one object for each row.
pub(crate) struct Table<'a> {
    out: &'a mut Output,
    format: Format,
    has_all_digits: bool,
    columns: Vec<Column>,
    has_rows: bool,
    /// Cells of text that wait for their widths, each ended by a newline.
    held: Vec<u8>,
    /// The numbers of the held cells that are `PENDING`.
    pending: Vec<f64>,
}

impl<'a> Table<'a> {
    /// A heading that repeats an earlier one gets a `_` appended.
    pub(crate) fn new(
        out: &'a mut Output,
        format: Format,
        headings: impl IntoIterator<Item = impl Into<Heading>>,
    ) -> Self {
        let mut table = Self {
            out,
            format,
            has_all_digits: false,
            columns: Vec::new(),
            has_rows: false,
            held: Vec::new(),
            pending: Vec::new(),
        };
        let (mut names, mut taken) = (Vec::new(), HashSet::new());
        for heading in headings {
            let mut name = heading.into().into_name(format);
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            let mut column = Column::default();
            json::push(&mut column.json_key, &name);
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
        headings: impl IntoIterator<Item = impl Into<Heading>>,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell<'c>>>,
    ) -> Result<()> {
        let mut table = Self::new(out, format, headings);
        rows.into_iter().try_for_each(|cells| table.row(cells))?;
        table.finish()
    }

    /// Gives the numbers in text all their digits, as they have in the other formats.
    pub(crate) fn with_all_digits(self) -> Self {
        Self { has_all_digits: true, ..self }
    }

    /// Adds a row, which has one cell for each heading.
    pub(crate) fn row<'c>(&mut self, cells: impl IntoIterator<Item = Cell<'c>>) -> Result<()> {
        self.push_row(cells);
        self.has_rows = true;
        if self.held.len() + size_of_val(&self.pending[..]) > HELD_BYTES {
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
                    let is_number = cell.double().is_some()
                        || matches!(
                            cell,
                            Cell::Value(Value::Int(_) | Value::UInt(_)) | Cell::Styled(..)
                        );
                    if cell.has_no_value() {
                        self.held.extend([NUMBER, b'-']);
                        column.text.fit_number(b"-");
                    } else if let Some(number) = cell.double().filter(|_| !self.has_all_digits) {
                        self.held.push(PENDING);
                        self.pending.push(number);
                        column.text.expect(number);
                    } else if is_number {
                        self.held.push(NUMBER);
                        cell.push_text(&mut self.held, Style::Positional);
                        column.text.fit_number(&self.held[start + 1..]);
                    } else {
                        let style = if self.has_all_digits { Style::Exact } else { Style::Brief };
                        cell.push_text(&mut self.held, style);
                        column.text.fit_text(&self.held[start..]);
                    }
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

    /// Writes out each held number in its column's notation.
    fn settle_numbers(&mut self) {
        let notations: Vec<_> = self.columns.iter_mut().map(|it| it.text.notation()).collect();
        let mut numbers = self.pending.drain(..);
        let mut settled = Vec::with_capacity(2 * self.held.len());
        let cells = self.held.split_inclusive(|&byte| byte == b'\n');
        for (cell, at) in cells.zip((0..notations.len()).cycle()) {
            if cell[0] == PENDING {
                settled.push(NUMBER);
                let start = settled.len();
                match numbers.next().expect("each pending cell has its number") {
                    // So that nothing looks like a number that is too small for the column.
                    number if self.columns[at].text.is_zero(number) => settled.push(b'0'),
                    number => notations[at].push(&mut settled, number),
                }
                self.columns[at].text.fit_number(&settled[start..]);
                settled.push(b'\n');
            } else {
                settled.extend_from_slice(cell);
            }
        }
        self.held = settled;
    }

    fn release_text(&mut self) -> Result<()> {
        if !self.pending.is_empty() {
            self.settle_numbers();
        }
        let cells = self.held.split_inclusive(|&byte| byte == b'\n');
        let mut pending_spaces = 0;
        for (cell, (at, column)) in cells.zip(self.columns.iter().enumerate().cycle()) {
            let is_number = cell[0] == NUMBER;
            let text = &cell[usize::from(is_number)..cell.len() - 1];
            column.text.push(&mut self.out.buffer, &mut pending_spaces, text, is_number);
            if at + 1 == self.columns.len() {
                pending_spaces = 0;
                self.out.buffer.push(b'\n');
                self.out.spill()?;
            }
        }
        self.held.clear();
        Ok(())
    }
}
