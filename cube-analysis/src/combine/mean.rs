//! The mean of many blocks, cell by cell, for every type.
//!
//! Each input adds only the cells that it has. Those that it lacks count as neutral at the end.

use std::num::NonZeroU32;

use cuber::{Result, ValueType, Values, ValuesRef};

/// Takes the runs of cells that the inputs have, each with the index at which it starts.
pub(super) type Sink<'a> = dyn FnMut(usize, ValuesRef<'_>) + 'a;

/// The blocks to average: `count` of them, with `len` cells each, which `visit` hands to a sink.
pub(super) struct Operands<'a> {
    pub(super) value_type: ValueType,
    pub(super) len: usize,
    pub(super) count: usize,
    pub(super) visit: &'a dyn Fn(&mut Sink<'_>) -> Result<()>,
}

impl Operands<'_> {
    /// Integers are truncated. Equal inputs give their own value exactly.
    pub(super) fn mean(&self) -> Result<Values> {
        use ValueType::{Complex, Double, Doubles, MaxDouble, MinDouble, TauAtomic};
        match self.value_type {
            whole if whole.is_integer() => Ok(self.whole_mean()?.0),
            Double | Complex | Doubles(_) | MinDouble | MaxDouble | TauAtomic => {
                self.mean_by_field()
            }
            _ => self.mean_by_sum(),
        }
    }

    /// The truncated mean of integers, and whether nothing was cut off.
    pub(super) fn whole_mean(&self) -> Result<(Values, bool)> {
        let count = self.count as i128;
        let mut sums = vec![0_i128; self.len];
        (self.visit)(&mut |start, values| {
            let signed = values.as_i64().unwrap_or_default().iter().map(|&x| i128::from(x));
            let unsigned = values.as_u64().unwrap_or_default().iter().map(|&x| i128::from(x));
            let pairs = sums[start..].iter_mut().zip(signed.chain(unsigned));
            pairs.for_each(|(sum, number)| *sum += number);
        })?;
        let mut is_whole = true;
        let divide = |&sum: &i128| {
            // Dividing 128 bits takes several times as long.
            let mean =
                i64::try_from(sum).map_or_else(|_| sum / count, |sum| (sum / count as i64).into());
            is_whole &= mean * count == sum;
            mean as u64
        };
        let bits: Vec<u64> = sums.iter().map(divide).collect();
        Ok((Values::from(bits).into_type(self.value_type)?, is_whole))
    }

    /// Moves each field from the first input's number towards each further one.
    fn mean_by_field(&self) -> Result<Values> {
        let fields = self.value_type.fields();
        let neutral = Values::neutral(self.value_type, 1);
        let neutral = floats(neutral.view());
        // A field that is still at the limit of a double is an extreme of nothing.
        let has_extremes = neutral.iter().any(|&field| field != 0.0);
        let mut result = Values::neutral(self.value_type, self.len);
        let means = result.as_f64_mut().expect("only integers have no floats");
        let mut counts = vec![0_u32; means.len()];
        (self.visit)(&mut |start, values| {
            let cells = means[start * fields..].iter_mut().zip(&mut counts[start * fields..]);
            for ((mean, count), &x) in cells.zip(floats(values)) {
                if !has_extremes || x.abs() != f64::MAX {
                    *count += 1;
                    *mean = approach(*mean, x, *count);
                }
            }
        })?;
        for ((mean, &count), &neutral) in means.iter_mut().zip(&counts).zip(neutral.iter().cycle())
        {
            if neutral == 0.0 && count as usize != self.count {
                *mean = *mean / self.count as f64 * f64::from(count);
            }
        }
        if self.value_type == ValueType::TauAtomic {
            let samples = means.iter_mut().step_by(fields).filter(|samples| **samples > 0.0);
            samples.for_each(|samples| *samples = samples.round().max(1.0));
        }
        Ok(result)
    }

    /// For types whose fields cannot be averaged one by one. Cells that agree keep their value.
    fn mean_by_sum(&self) -> Result<Values> {
        let mut firsts = Values::neutral(self.value_type, self.len);
        let mut sums = firsts.clone();
        let mut is_seen = vec![false; self.len];
        let mut like_first = vec![0; self.len];
        (self.visit)(&mut |start, values| {
            sums.add_at(start, values);
            for (index, at) in (start..start + values.len()).enumerate() {
                let value = values.slice(index..index + 1);
                if !std::mem::replace(&mut is_seen[at], true) {
                    firsts.copy_at(at, value);
                }
                like_first[at] += usize::from(value == firsts.slice(at..at + 1));
            }
        })?;
        let count = NonZeroU32::MIN.saturating_add(self.count as u32 - 1);
        for at in (0..self.len).filter(|&at| is_seen[at] && like_first[at] != self.count) {
            sums.divide_at(at, count);
            firsts.copy_at(at, sums.slice(at..at + 1));
        }
        Ok(firsts)
    }
}

fn floats(values: ValuesRef<'_>) -> &[f64] {
    values.as_f64().expect("only integers have no floats")
}

/// The mean of `count` numbers, from that of all but the last and the last, `x`.
fn approach(mean: f64, x: f64, count: u32) -> f64 {
    if count == 1 || x == mean {
        x
    } else if mean.is_infinite() {
        // The step from infinity to a finite number would give NaN.
        mean + x
    } else {
        mean + (x - mean) / f64::from(count)
    }
}

#[test]
fn a_mean_with_infinity_is_infinite_in_any_order() {
    let of = |numbers: [f64; 3]| {
        let visit = |sink: &mut Sink<'_>| {
            numbers.iter().for_each(|&number| sink(0, Values::from(vec![number]).view()));
            Ok(())
        };
        let operands = Operands { value_type: ValueType::Double, len: 1, count: 3, visit: &visit };
        operands.mean().unwrap().get(0).to_f64()
    };
    assert_eq!(of([1.0, 2.0, 6.0]), 3.0);
    assert_eq!(of([f64::INFINITY, 1.0, 2.0]), f64::INFINITY);
    assert_eq!(of([1.0, f64::NEG_INFINITY, 2.0]), f64::NEG_INFINITY);
    assert_eq!(of([1.0, 2.0, f64::INFINITY]), f64::INFINITY);
    assert!(of([f64::INFINITY, 1.0, f64::NEG_INFINITY]).is_nan());
}
