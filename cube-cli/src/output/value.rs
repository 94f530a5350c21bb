//! Values of every type as text.

use std::fmt::{self, Display};

use cuber::{ScaleFunction, Term, Value};

use super::number::{Style, push_integer};

/// CubeLib's digits for a minimum, a maximum or a quotient, and for any other double.
const LONG: Style = Style::G(12);
const SHORT: Style = Style::G(6);

/// An integer as it is, and any other value as one double.
pub(crate) fn scalar(value: &Value) -> Value {
    match value {
        Value::Int(_) | Value::UInt(_) => value.clone(),
        _ => Value::Double(value.to_f64()),
    }
}

/// A value with CubeLib's digits.
#[inline]
pub(crate) fn push_legacy(out: &mut Vec<u8>, value: &Value) {
    match value {
        Value::Double(number) => SHORT.push(out, *number),
        Value::ScaleFunction(function) => out.extend(legacy_function(function).bytes()),
        Value::Min(_) | Value::Max(_) | Value::Int(_) | Value::UInt(_) => push(out, value, LONG),
        _ => out.extend(composite(value, SHORT, LONG).bytes()),
    }
}

/// For `write!`, where it obeys width and alignment.
pub(crate) fn show(value: &Value, style: Style) -> impl Display {
    fmt::from_fn(move |f| {
        let mut text = Vec::new();
        push(&mut text, value, style);
        f.pad(&String::from_utf8_lossy(&text))
    })
}

/// A value in CubeLib's notation. Integers keep all their digits.
#[inline]
pub(crate) fn push(out: &mut Vec<u8>, value: &Value, style: Style) {
    match *value {
        _ if value.is_absent() => out.push(b'-'),
        Value::Double(number) | Value::Min(number) | Value::Max(number) => style.push(out, number),
        Value::Int(number) => push_integer(out, number),
        Value::UInt(number) => push_integer(out, number),
        _ => out.extend(composite(value, style, style).bytes()),
    }
}

pub(super) fn composite(value: &Value, style: Style, long: Style) -> String {
    let one = |number: f64| style.show(number).to_string();
    let list = |numbers: &[f64]| numbers.iter().map(|&n| one(n)).collect::<Vec<_>>().join(", ");
    let min = |number| show(&Value::Min(number), long).to_string();
    let max = |number| show(&Value::Max(number), long).to_string();
    match value {
        Value::TauAtomic(samples) => {
            let spread = match samples.count {
                0 => "-,-".to_owned(),
                _ => format!("{},{}", one(samples.mean()), one(samples.deviation())),
            };
            format!("({},{},{}):{spread}", samples.count, min(samples.min), max(samples.max))
        }
        &Value::Rate { numerator, denominator } => {
            format!("{}[({})/({})]", long.show(value.to_f64()), one(numerator), one(denominator))
        }
        &Value::Complex { re, im } => format!("({}) +i({})", one(re), one(im)),
        Value::Doubles(numbers) => format!("({})", list(numbers)),
        Value::Histogram(bins) => {
            format!("{}:({}):{}", min(bins.min), list(&bins.counts), max(bins.max))
        }
        Value::ScaleFunction(function) => formula(&function.terms, style),
        _ => one(value.to_f64()),
    }
}

fn formula(terms: &[Term], style: Style) -> String {
    let power = |number: f64| Style::AlternateG(2).show(number).to_string();
    let terms = terms.iter().map(|term| {
        let (top, bottom) = (f64::from(term.numerator), f64::from(term.denominator));
        let x = match term.numerator {
            0 => String::new(),
            _ if top == bottom => "*x".to_owned(),
            _ => format!("*x**({}/{})", power(top), power(bottom)),
        };
        let logarithm = match term.log_power {
            0 => String::new(),
            1 => "*log(x)".to_owned(),
            exponent => format!("*log(x)**({})", power(exponent.into())),
        };
        format!("{}{x}{logarithm}", style.show(term.coefficient))
    });
    terms.reduce(|sum, term| format!("{sum} + {term}")).unwrap_or_else(|| "0".to_owned())
}

fn legacy_function(function: &ScaleFunction) -> String {
    let runs = function.measurements.iter();
    let runs = runs.map(|run| format!("({},{})", run.processes, SHORT.show(run.mean)));
    let power = |term: &Term| f64::from(term.numerator) / f64::from(term.denominator.max(1));
    let mut fastest = function.terms.clone();
    fastest.sort_by(|a, b| power(b).total_cmp(&power(a)).then(b.log_power.cmp(&a.log_power)));
    fastest.truncate(3);
    runs.chain([formula(&fastest, Style::G(2))]).collect()
}
