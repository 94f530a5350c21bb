//! One column of a table as text: one notation for all its numbers, and their points in line.

use std::iter::repeat_n;

use super::number::Style;

/// A longer cell, such as a C++ template's name, sticks out and does not widen its column.
const WIDEST: usize = 72;
/// The digits of a column's largest number.
const DIGITS: i32 = 6;
/// How many more decimals a column takes so that its small numbers show, and with how many digits.
const MORE_DECIMALS: i32 = 3;
const DIGITS_OF_SMALLEST: i32 = 2;
/// Beyond these sizes a column's numbers have exponents.
const POSITIONAL: std::ops::Range<f64> = 1e-7..1e15;

#[derive(Default)]
pub(super) struct TextColumn {
    width: usize,
    /// The characters before the point and, with the point, behind it.
    whole_width: usize,
    fraction_width: usize,
    largest: f64,
    /// The smallest size but 0.
    smallest: Option<f64>,
    has_fractions: bool,
    /// It is settled when the first rows are printed, and stays.
    notation: Option<Style>,
}

/// The characters of UTF-8 text.
fn width_of(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

fn whole_width_of(number: &[u8]) -> usize {
    number.iter().position(|&byte| byte == b'.' || byte == b'e').unwrap_or(number.len())
}

impl TextColumn {
    /// Takes note of a number whose notation is still open.
    pub(super) fn expect(&mut self, number: f64) {
        let size = number.abs();
        if size.is_finite() && size > 0.0 {
            self.largest = self.largest.max(size);
            self.smallest = Some(self.smallest.map_or(size, |smallest| smallest.min(size)));
            self.has_fractions |= size.fract() != 0.0;
        }
    }

    /// Whether a number is 0, or what is left where sums of the column's size cancel.
    pub(super) fn is_zero(&self, number: f64) -> bool {
        number.abs() <= f64::EPSILON * self.largest && self.largest < POSITIONAL.end
            || number == 0.0
    }

    pub(super) fn notation(&mut self) -> Style {
        let decimals_for = |size: f64, digits: i32| digits - 1 - size.log10().floor() as i32;
        let choose = || match self.smallest {
            Some(_) if !POSITIONAL.contains(&self.largest) => Style::E(DIGITS as usize - 1),
            Some(smallest) if self.has_fractions => {
                let least = decimals_for(self.largest, DIGITS).max(0);
                let smallest = if self.is_zero(smallest) { self.largest } else { smallest };
                let wanted = decimals_for(smallest, DIGITS_OF_SMALLEST);
                Style::F(wanted.clamp(least, least + MORE_DECIMALS) as usize)
            }
            _ => Style::F(0),
        };
        let notation = self.notation.unwrap_or_else(choose);
        // Whole numbers and zeros say nothing of the fractions that may follow.
        self.notation = self.has_fractions.then_some(notation);
        notation
    }

    pub(super) fn fit_text(&mut self, text: &[u8]) {
        self.width = self.width.max(width_of(text).min(WIDEST));
    }

    pub(super) fn fit_number(&mut self, number: &[u8]) {
        let whole_width = whole_width_of(number);
        self.whole_width = self.whole_width.max(whole_width);
        self.fraction_width = self.fraction_width.max(number.len() - whole_width);
        self.width = self.width.max(self.whole_width + self.fraction_width);
    }

    /// Appends a cell. The spaces behind it are pending until more text follows on the line.
    pub(super) fn push(
        &self,
        line: &mut Vec<u8>,
        pending: &mut usize,
        cell: &[u8],
        is_number: bool,
    ) {
        let padding = self.width.saturating_sub(width_of(cell));
        let behind = if is_number {
            self.fraction_width - (cell.len() - whole_width_of(cell))
        } else if self.whole_width > 0 {
            0
        } else {
            padding
        };
        *pending += padding - behind;
        if !cell.is_empty() {
            line.extend(repeat_n(b' ', std::mem::take(pending)));
            line.extend_from_slice(cell);
        }
        *pending += behind + 2;
    }
}
