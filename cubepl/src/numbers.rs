//! CubePL's arithmetic, and the ways between numbers and strings.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
}

/// `a - b`, or 0 if all that is left is rounding error.
#[inline(always)]
pub(crate) fn difference(a: f64, b: f64) -> f64 {
    let rest = a - b;
    let noise = (2.0 * f64::EPSILON * (a + b).abs()).max(f64::MIN_POSITIVE);
    if rest.abs() < noise { 0.0 } else { rest }
}

impl Binary {
    #[inline(always)]
    pub(crate) fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract if b == 0.0 => a,
            Self::Subtract => difference(a, b),
            Self::Multiply | Self::Divide if a == 0.0 => 0.0,
            Self::Multiply => a * b,
            Self::Divide if b == 0.0 => f64::NAN,
            Self::Divide => a / b,
            Self::Power => a.powf(b),
            Self::Min if b < a => b,
            Self::Max if a < b => b,
            Self::Min | Self::Max => a,
        }
    }
}

pub(crate) type Function = fn(f64) -> f64;

/// The functions that are defined for every number.
pub(crate) fn function(name: &str) -> Option<Function> {
    Some(match name {
        "abs" => f64::abs,
        "exp" => f64::exp,
        "sin" => f64::sin,
        "cos" => f64::cos,
        "tan" => f64::tan,
        "asin" => f64::asin,
        "acos" => f64::acos,
        "atan" => f64::atan,
        "floor" => f64::floor,
        "ceil" => f64::ceil,
        "sgn" => |x| f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        "pos" => |x| if x >= 0.0 { x } else { 0.0 },
        "neg" => |x| if x < 0.0 { x } else { 0.0 },
        _ => return None,
    })
}

/// The functions that give 0 and a warning for a negative number.
pub(crate) fn partial_function(name: &str) -> Option<Function> {
    Some(match name {
        "sqrt" => f64::sqrt,
        "log" => |x| if x == 0.0 { f64::NAN } else { x.ln() },
        _ => return None,
    })
}

/// The length of the unsigned decimal number at the start of a text.
fn decimal_length(text: &str) -> usize {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let whole = digits(text);
    whole + text[whole..].strip_prefix('.').map_or(0, |rest| 1 + digits(rest))
}

/// The number that a text starts with, or 0.
pub(crate) fn leading_number(text: &str) -> f64 {
    let text = text.trim_start();
    let sign = |text: &str| usize::from(text.starts_with(['+', '-']));
    let mantissa = sign(text) + decimal_length(&text[sign(text)..]);
    let exponent = text[mantissa..].strip_prefix(['e', 'E']).map_or(0, |rest| {
        1 + sign(rest) + rest[sign(rest)..].bytes().take_while(u8::is_ascii_digit).count()
    });
    text[..mantissa + exponent].parse().or_else(|_| text[..mantissa].parse()).unwrap_or(0.0)
}

/// A number as C's `%.14g` prints it.
pub(crate) fn to_text(number: f64) -> String {
    const DIGITS: i32 = 14;
    let trimmed = |digits: &str| {
        if digits.contains('.') {
            digits.trim_end_matches('0').trim_end_matches('.').to_owned()
        } else {
            digits.to_owned()
        }
    };
    let scientific = format!("{number:.*e}", DIGITS as usize - 1);
    let Some((mantissa, exponent)) = scientific.split_once('e') else {
        return scientific.to_ascii_lowercase();
    };
    match exponent.parse().unwrap_or(0) {
        exponent @ -4..DIGITS => trimmed(&format!("{number:.*}", (DIGITS - 1 - exponent) as usize)),
        exponent => format!("{}e{exponent:+03}", trimmed(mantissa)),
    }
}
