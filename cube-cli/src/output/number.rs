//! Numbers as C's `printf` writes them, and as people and parsers like them.

use std::fmt::{self, Display};
use std::sync::LazyLock;

/// The most digits that a double holds as an integer, with room to tell how it rounds.
const QUICK_DIGITS: usize = 14;
const LARGEST_POWER: i32 = 300;

/// The doubles nearest to 1e-300 ..= 1e300.
static POWERS: LazyLock<Vec<f64>> = LazyLock::new(|| {
    let power = |exponent| format!("1e{exponent}").parse().expect("it is a number");
    (-LARGEST_POWER..=LARGEST_POWER).map(power).collect()
});

/// A way to write a double.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Style {
    /// `%.Ng`; plain `%g` is `G(6)`.
    G(usize),
    /// `%#.Ng`, which keeps the point and trailing zeros.
    AlternateG(usize),
    /// `%.Nf`
    F(usize),
    /// `%.Ne`
    E(usize),
    /// The fewest digits that read back as the same double.
    Exact,
    /// The same digits without an exponent, unless the number is absurdly large or small.
    Positional,
    /// Six digits for a reader, but no exponent for a large count.
    Brief,
}

impl Style {
    /// For `write!`, where it obeys width and alignment: `{:>12}`.
    pub(crate) fn show(self, number: f64) -> impl Display {
        fmt::from_fn(move |f| {
            let mut text = Vec::new();
            self.push(&mut text, number);
            f.pad(&String::from_utf8_lossy(&text))
        })
    }

    #[inline]
    pub(crate) fn push(self, out: &mut Vec<u8>, number: f64) {
        if number.is_sign_negative() && !number.is_nan() {
            out.push(b'-');
        }
        let size = number.abs();
        match self {
            _ if size.is_nan() => out.extend_from_slice(b"nan"),
            _ if size.is_infinite() => out.extend_from_slice(b"inf"),
            Self::G(digits) => push_general(out, size, digits.max(1), false),
            Self::AlternateG(digits) => push_general(out, size, digits.max(1), true),
            Self::F(decimals) => push_fixed(out, size, decimals),
            Self::Brief if (1e5..1e15).contains(&size) => push_fixed(out, size, 0),
            Self::Brief => push_general(out, size, 6, false),
            Self::E(decimals) => {
                let text = format!("{size:.decimals$e}");
                let (digits, exponent) = text.split_once('e').expect("the format has an exponent");
                let exponent: i32 = exponent.parse().expect("it is a number");
                out.extend(format!("{digits}e{exponent:+03}").bytes());
            }
            Self::Positional if (1e-30..1e-5).contains(&size) || (1e16..1e30).contains(&size) => {
                out.extend(size.to_string().bytes());
            }
            Self::Exact | Self::Positional => {
                let mut buffer = ryu::Buffer::new();
                let text = buffer.format_finite(size);
                out.extend_from_slice(text.strip_suffix(".0").unwrap_or(text).as_bytes());
            }
        }
    }
}

#[inline]
pub(crate) fn push_integer(out: &mut Vec<u8>, number: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

#[inline]
fn scale(size: f64, power: i32) -> Option<f64> {
    Some(size * POWERS.get(usize::try_from(power + LARGEST_POWER).ok()?)?)
}

/// The integer nearest to a product, unless the product's two roundings could have changed it.
#[inline]
fn round_surely(scaled: f64) -> Option<u64> {
    let whole = scaled as i64;
    let past_half = scaled - whole as f64 - 0.5;
    let is_sure = scaled < 1e15 && past_half.abs() > scaled * 2.0 * f64::EPSILON;
    is_sure.then(|| whole as u64 + u64::from(past_half > 0.0))
}

/// The leading `count` digits, rounded, and the power of ten of the first.
#[inline]
fn quick_digits(size: f64, count: usize) -> Option<(u64, i32)> {
    if count > QUICK_DIGITS || !size.is_normal() {
        return None;
    }
    let limit = 10_u64.pow(count as u32);
    // 78913 / 2^18 is log10(2), so this is the exponent or one less.
    let mut exponent = (((size.to_bits() >> 52) as i32 - 1023) * 78913) >> 18;
    exponent += i32::from(size >= scale(1.0, exponent + 1)?);
    let digits = round_surely(scale(size, count as i32 - 1 - exponent)?)?;
    Some(if digits == limit { (limit / 10, exponent + 1) } else { (digits, exponent) })
}

#[inline]
fn push_general(out: &mut Vec<u8>, size: f64, count: usize, keeps_zeros: bool) {
    if size == 0.0 && !keeps_zeros {
        return out.push(b'0');
    }
    if let Some((digits, exponent)) = quick_digits(size, count) {
        return lay_out(out, itoa::Buffer::new().format(digits).as_bytes(), exponent, keeps_zeros);
    }
    let text = format!("{size:.*e}", count - 1).replace('.', "");
    let (digits, exponent) = text.split_once('e').expect("the format has an exponent");
    lay_out(out, digits.as_bytes(), exponent.parse().expect("it is a number"), keeps_zeros);
}

#[inline]
fn lay_out(out: &mut Vec<u8>, digits: &[u8], exponent: i32, keeps_zeros: bool) {
    let is_plain = (-4..digits.len() as i32).contains(&exponent);
    let (whole, mut fraction) =
        digits.split_at(if is_plain { (exponent + 1).max(0) as usize } else { 1 });
    while !keeps_zeros && let [rest @ .., b'0'] = fraction {
        fraction = rest;
    }
    if whole.is_empty() {
        out.extend_from_slice(&b"0.000"[..(1 - exponent) as usize]);
    } else {
        out.extend_from_slice(whole);
        if keeps_zeros || !fraction.is_empty() {
            out.push(b'.');
        }
    }
    out.extend_from_slice(fraction);
    if !is_plain {
        out.extend([b'e', if exponent < 0 { b'-' } else { b'+' }]);
        if exponent.abs() < 10 {
            out.push(b'0');
        }
        push_integer(out, exponent.abs());
    }
}

fn push_fixed(out: &mut Vec<u8>, size: f64, decimals: usize) {
    let Some(digits) = scale(size, decimals as i32).and_then(round_surely) else {
        return out.extend(format!("{size:.decimals$}").bytes());
    };
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(digits).as_bytes();
    out.extend(std::iter::repeat_n(b'0', (decimals + 1).saturating_sub(digits.len())));
    out.extend_from_slice(digits);
    if decimals > 0 {
        out.insert(out.len() - decimals, b'.');
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::{CStr, c_int};

    use proptest::prelude::*;

    use super::Style;

    fn printf(format: &CStr, precision: usize, number: f64) -> String {
        let mut text = [0_u8; 400];
        let (start, room) = (text.as_mut_ptr().cast(), text.len());
        // SAFETY: every format here takes an int and a double, and `room` is the buffer's size.
        let len =
            unsafe { libc::snprintf(start, room, format.as_ptr(), precision as c_int, number) };
        String::from_utf8_lossy(&text[..len as usize]).into_owned()
    }

    /// Any bits, ties, and the neighbours of short decimals and of powers of ten.
    fn numbers() -> impl Strategy<Value = f64> {
        let near = |digits: u32, power: i32, step: i64| {
            let decimal: f64 = format!("{digits}e{power}").parse().unwrap();
            f64::from_bits(decimal.to_bits().wrapping_add_signed(step))
        };
        prop_oneof![
            any::<u64>().prop_map(f64::from_bits),
            (-9999..9999, 0..12).prop_map(|(top, power)| f64::from(top) / f64::from(1 << power)),
            (1..99_999_999_u32, -14..9, -2..3_i64).prop_map(move |(a, b, c)| near(a, b, c)),
            (-310..309, -40..40_i64).prop_map(move |(power, step)| near(1, power, step)),
            prop::sample::select(vec![0.0, -0.0, f64::INFINITY, f64::MIN, 999_999.5, 5e-324]),
        ]
        .prop_filter("C gives NaN a sign", |number| !number.is_nan())
    }

    proptest! {
        #![proptest_config(cube_testkit::seeded(50_000))]

        #[test]
        fn digits_are_those_of_printf(number in numbers(), digits in 0..18_usize) {
            let ours = |style: Style| style.show(number).to_string();
            prop_assert_eq!(ours(Style::G(digits)), printf(c"%.*g", digits, number));
            prop_assert_eq!(ours(Style::F(digits)), printf(c"%.*f", digits, number));
            prop_assert_eq!(ours(Style::Exact).parse::<f64>().unwrap().to_bits(), number.to_bits());
            // glibc drops the zeros when rounding carries a number over into the exponent form.
            let theirs = printf(c"%#.*g", digits, number);
            if digits < 2 || !theirs.contains("1.e+") {
                prop_assert_eq!(ours(Style::AlternateG(digits)), theirs);
            }
        }
    }
}
