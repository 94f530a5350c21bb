//! Values of every type as text.

use std::fmt::{self, Display};

use cuber::{ScaleFunction, Value};

use super::number::{Style, push_integer};

/// CubeLib's digits for all but a plain double.
const LONG: Style = Style::G(12);

/// Whether the value is the minimum or maximum of nothing.
pub(crate) fn is_absent(value: &Value) -> bool {
    matches!(value, Value::Min(f64::MAX) | Value::Max(f64::MIN))
}

/// A value with CubeLib's digits.
#[inline]
pub(crate) fn push_legacy(out: &mut Vec<u8>, value: &Value) {
    push(out, value, if let Value::Double(_) = value { Style::G(6) } else { LONG });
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
        _ if is_absent(value) => out.push(b'-'),
        Value::Double(number) | Value::Min(number) | Value::Max(number) => style.push(out, number),
        Value::Int(number) => push_integer(out, number),
        Value::UInt(number) => push_integer(out, number),
        _ => out.extend(composite(value, style).bytes()),
    }
}

fn composite(value: &Value, style: Style) -> String {
    let one = |number: f64| style.show(number).to_string();
    let list = |numbers: &[f64]| numbers.iter().map(|&n| one(n)).collect::<Vec<_>>().join(", ");
    let min = |number| show(&Value::Min(number), style).to_string();
    let max = |number| show(&Value::Max(number), style).to_string();
    match value {
        Value::TauAtomic(samples) => {
            let spread = match samples.count {
                0 => "-,-".to_owned(),
                _ => format!("{},{}", one(samples.mean()), one(samples.deviation())),
            };
            format!("({},{},{}):{spread}", samples.count, min(samples.min), max(samples.max))
        }
        &Value::Rate { numerator, denominator } => {
            format!("{}[({})/({})]", one(value.to_f64()), one(numerator), one(denominator))
        }
        &Value::Complex { re, im } => format!("({}) +i({})", one(re), one(im)),
        Value::Doubles(numbers) => format!("({})", list(numbers)),
        Value::Histogram(bins) => {
            format!("{}:({}):{}", min(bins.min), list(&bins.counts), max(bins.max))
        }
        Value::ScaleFunction(function) => formula(function, style),
        _ => one(value.to_f64()),
    }
}

fn formula(function: &ScaleFunction, style: Style) -> String {
    let terms = function.terms.iter().map(|term| {
        let mut text = style.show(term.coefficient).to_string();
        if term.numerator != 0 {
            text += &format!("*x**({}/{})", term.numerator, term.denominator);
        }
        if term.log_power != 0 {
            text += &format!("*log(x)**{}", term.log_power);
        }
        text
    });
    terms.reduce(|sum, term| format!("{sum} + {term}")).unwrap_or_else(|| "0".to_owned())
}

/// JSON has no NaN or infinity, so those are `null`, like a minimum of nothing.
pub(super) fn push_json(out: &mut Vec<u8>, value: &Value) {
    match *value {
        Value::Double(number) | Value::Min(number) | Value::Max(number)
            if is_absent(value) || !number.is_finite() =>
        {
            out.extend_from_slice(b"null");
        }
        Value::Double(_) | Value::Min(_) | Value::Max(_) | Value::Int(_) | Value::UInt(_) => {
            push(out, value, Style::Exact);
        }
        _ => out.extend(composite_json(value).bytes()),
    }
}

fn composite_json(value: &Value) -> String {
    let json = |value| {
        let mut text = Vec::new();
        push_json(&mut text, &value);
        String::from_utf8_lossy(&text).into_owned()
    };
    let one = |number: f64| json(Value::Double(number));
    let list = |numbers: &[f64]| numbers.iter().map(|&n| one(n)).collect::<Vec<_>>().join(",");
    let range =
        |min, max| format!(r#""min":{},"max":{}"#, json(Value::Min(min)), json(Value::Max(max)));
    match value {
        Value::TauAtomic(samples) => format!(
            r#"{{"count":{},{},"sum":{},"sum_of_squares":{}}}"#,
            samples.count,
            range(samples.min, samples.max),
            one(samples.sum),
            one(samples.sum_of_squares)
        ),
        &Value::Rate { numerator, denominator } => {
            format!(r#"{{"numerator":{},"denominator":{}}}"#, one(numerator), one(denominator))
        }
        &Value::Complex { re, im } => format!(r#"{{"re":{},"im":{}}}"#, one(re), one(im)),
        Value::Doubles(numbers) => format!("[{}]", list(numbers)),
        Value::Histogram(bins) => {
            format!(r#"{{{},"counts":[{}]}}"#, range(bins.min, bins.max), list(&bins.counts))
        }
        _ => format!("\"{}\"", composite(value, Style::Exact)),
    }
}
