//! JSON through serde_json, with the digits of our other output and nothing that steers a terminal.

use std::io::{self, Write};

use cuber::Value;
use serde::{Serialize, Serializer};

use super::escape::is_control;
use super::number::Style;
use super::value::composite;

struct Layout;

impl serde_json::ser::Formatter for Layout {
    fn write_f64<W: Write + ?Sized>(&mut self, out: &mut W, number: f64) -> io::Result<()> {
        write!(out, "{}", Style::Exact.show(number))
    }

    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        mut text: &str,
    ) -> io::Result<()> {
        while let Some((at, control)) = text.char_indices().find(|&(_, it)| is_control(it)) {
            write!(out, "{}\\u{:04x}", &text[..at], u32::from(control))?;
            text = &text[at + control.len_utf8()..];
        }
        out.write_all(text.as_bytes())
    }
}

/// Appends anything as JSON. NaN and infinity, which JSON lacks, become `null`.
pub(crate) fn push(out: &mut Vec<u8>, content: &(impl Serialize + ?Sized)) {
    let written = content.serialize(&mut serde_json::Serializer::with_formatter(out, Layout));
    written.expect("a vector takes any text, and all keys are strings");
}

/// A value as a number or, if it has several parts, as an object or an array.
pub(super) struct JsonValue<'a>(pub(super) &'a Value);

#[derive(Serialize)]
#[serde(untagged)]
enum Parts<'a> {
    Statistics { count: u64, min: Option<f64>, max: Option<f64>, sum: f64, sum_of_squares: f64 },
    Rate { numerator: f64, denominator: f64 },
    Complex { re: f64, im: f64 },
    Histogram { min: Option<f64>, max: Option<f64>, counts: &'a [f64] },
}

/// `None` for the minimum or maximum of nothing.
fn number(value: Value) -> Option<f64> {
    (!value.is_absent()).then(|| value.to_f64())
}

impl Serialize for JsonValue<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let parts = match *self.0 {
            Value::Double(_) | Value::Min(_) | Value::Max(_) => {
                return number(self.0.clone()).serialize(out);
            }
            Value::Int(whole) => return whole.serialize(out),
            Value::UInt(whole) => return whole.serialize(out),
            Value::Doubles(ref numbers) => return numbers.serialize(out),
            Value::TauAtomic(samples) => Parts::Statistics {
                count: samples.count,
                min: number(Value::Min(samples.min)),
                max: number(Value::Max(samples.max)),
                sum: samples.sum,
                sum_of_squares: samples.sum_of_squares,
            },
            Value::Rate { numerator, denominator } => Parts::Rate { numerator, denominator },
            Value::Complex { re, im } => Parts::Complex { re, im },
            Value::Histogram(ref bins) => Parts::Histogram {
                min: number(Value::Min(bins.min)),
                max: number(Value::Max(bins.max)),
                counts: &bins.counts,
            },
            _ => return composite(self.0, Style::Exact, Style::Exact).serialize(out),
        };
        parts.serialize(out)
    }
}
