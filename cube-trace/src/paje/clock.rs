//! Decimal times as whole ticks.

use super::syntax;
use crate::{Result, TIME_LIMIT, Time};

const USUAL_DECIMALS: u32 = 9;
const FINE_DECIMALS: u32 = 15;

/// Counts ticks of ten to the power of minus `decimals`, and notes if those do not suit the trace.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    decimals: u32,
    has_rounded: bool,
    has_overflowed: bool,
}

impl Clock {
    pub(crate) fn new() -> Self {
        Self::with(USUAL_DECIMALS)
    }

    fn with(decimals: u32) -> Self {
        Self { decimals, has_rounded: false, has_overflowed: false }
    }

    pub(super) fn ticks_per_unit(self) -> f64 {
        10_i64.pow(self.decimals) as f64
    }

    /// Coarser ticks if a time was too large, or finer ones if a short trace lost digits.
    pub(super) fn better(self, start: Time, end: Time) -> Option<Self> {
        if self.has_overflowed {
            return self
                .decimals
                .checked_sub(3)
                .filter(|&less| less < USUAL_DECIMALS)
                .map(Self::with);
        }
        let is_short = start.saturating_abs().max(end) <= 10_i64.pow(USUAL_DECIMALS);
        let is_too_coarse = self.decimals == USUAL_DECIMALS && self.has_rounded && is_short;
        is_too_coarse.then(|| Self::with(FINE_DECIMALS))
    }

    #[inline]
    pub(super) fn ticks(&mut self, text: &str) -> Result<Time> {
        self.plain(text.as_bytes()).map_or_else(|| self.unusual(text), Ok)
    }

    /// Reads digits and a point exactly, where a double would lose the last places.
    #[inline(always)]
    fn plain(&mut self, text: &[u8]) -> Option<Time> {
        let (whole, fraction) = match text.iter().position(|&byte| byte == b'.') {
            Some(point) => (&text[..point], &text[point + 1..]),
            None => (text, &[][..]),
        };
        if whole.is_empty() || whole.len() + self.decimals as usize > 19 {
            return None;
        }
        let (kept, dropped) = fraction.split_at(fraction.len().min(self.decimals as usize));
        let mut ticks =
            append(append(0, whole)?, kept)? * 10_u64.pow(self.decimals - kept.len() as u32);
        if let Some(&first) = dropped.first() {
            dropped.iter().all(u8::is_ascii_digit).then_some(())?;
            self.has_rounded |= dropped.iter().any(|&digit| digit != b'0');
            ticks += u64::from(first >= b'5');
        }
        (ticks <= TIME_LIMIT as u64).then_some(ticks as Time)
    }

    #[cold]
    fn unusual(&mut self, text: &str) -> Result<Time> {
        let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
        let number = number.ok_or_else(|| syntax(format!("the time `{text}` is not a number")))?;
        let ticks = number * self.ticks_per_unit();
        if ticks.abs() >= TIME_LIMIT as f64 {
            self.has_overflowed = true;
            return Err(syntax(format!("the time {text} is too large")));
        }
        self.has_rounded |= (ticks - ticks.round()).abs() > 1e-6;
        Ok(ticks.round() as Time)
    }
}

/// The number with more digits after it, if that is what the bytes are.
#[inline(always)]
fn append(mut number: u64, mut digits: &[u8]) -> Option<u64> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    if let Some((&eight, rest)) = digits.split_first_chunk() {
        let singles = u64::from_le_bytes(eight) ^ (ONES * u64::from(b'0'));
        // A byte above 9 has its top bit set, or gets it by the addition.
        ((singles | singles.wrapping_add(ONES * (0x80 - 10))) & (ONES << 7) == 0).then_some(())?;
        let pairs = (singles * 10 + (singles >> 8)) & 0x00FF_00FF_00FF_00FF;
        let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
        number = number * 100_000_000 + (fours & 0xFFFF) * 10_000 + (fours >> 32);
        digits = rest;
    }
    digits.iter().try_fold(number, |number, byte| {
        byte.is_ascii_digit().then(|| number * 10 + u64::from(byte - b'0'))
    })
}

#[test]
fn digits_are_appended_and_any_other_byte_is_refused() {
    let digits = b"9876543210";
    assert_eq!(append(5, digits), Some(59_876_543_210));
    assert_eq!(append(0, b"99999999"), Some(99_999_999));
    for (at, byte) in (0..digits.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
        let mut changed = *digits;
        changed[at] = byte;
        assert_eq!(append(0, &changed).is_some(), byte.is_ascii_digit());
    }
}
