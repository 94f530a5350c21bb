//! Difference, mean and multiple of values, cell by cell, for every type.

use std::num::NonZeroU32;

use cuber::{Result, Statistics, Value, ValueType, Values};

use crate::invalid;

/// The number by which a minimum or maximum says that nothing was measured.
fn unmeasured(value_type: ValueType) -> Option<f64> {
    match value_type {
        ValueType::MinDouble => Some(f64::MAX),
        ValueType::MaxDouble => Some(f64::MIN),
        _ => None,
    }
}

fn floats(values: &mut Values) -> &mut [f64] {
    values.as_f64_mut().expect("only integers have no floats")
}

pub(super) fn difference(mut minuend: Values, mut subtrahend: Values) -> Result<Values> {
    let value_type = minuend.value_type();
    if let Some(nothing) = unmeasured(value_type) {
        let number = |x: f64| if x == nothing { 0.0 } else { x };
        for (a, &mut b) in floats(&mut minuend).iter_mut().zip(floats(&mut subtrahend)) {
            *a = if *a == nothing && b == nothing { nothing } else { number(*a) - number(b) };
        }
    } else if value_type == ValueType::TauAtomic {
        let pairs = minuend.view().iter().zip(subtrahend.view().iter());
        return Values::collect(value_type, pairs.map(|(a, b)| statistics_difference(a, b)));
    } else if value_type.is_additive() {
        minuend.subtract_at(0, subtrahend.view());
    } else {
        minuend.add_at(0, scaled(subtrahend, -1.0)?.view());
    }
    Ok(minuend)
}

/// A count cannot be negative, so the larger one stays: for equal counts, the means subtract.
fn statistics_difference(minuend: Value, subtrahend: Value) -> Value {
    let (&Value::TauAtomic(a), &Value::TauAtomic(b)) = (&minuend, &subtrahend) else {
        return minuend;
    };
    let count = a.count.max(b.count);
    if count == 0 {
        return minuend;
    }
    let extremes = |of: Statistics| if of.count == 0 { (0.0, 0.0) } else { (of.min, of.max) };
    let (min, max) = (extremes(a).0 - extremes(b).0, extremes(a).1 - extremes(b).1);
    let sum = a.sum - b.sum;
    Value::TauAtomic(Statistics { count, min, max, sum, sum_of_squares: sum * sum / count as f64 })
}

/// The truncated mean of integers, and whether nothing was cut off.
pub(super) fn whole_mean(
    inputs: impl ExactSizeIterator<Item = Result<Values>>,
) -> Result<(Values, bool)> {
    let count = inputs.len() as i128;
    let (mut sums, mut last) = (Vec::<i128>::new(), None);
    for values in inputs {
        let values = last.insert(values?);
        sums.resize(values.len(), 0);
        let signed = values.as_i64().unwrap_or_default().iter().map(|&x| i128::from(x));
        let unsigned = values.as_u64().unwrap_or_default().iter().map(|&x| i128::from(x));
        sums.iter_mut().zip(signed.chain(unsigned)).for_each(|(sum, number)| *sum += number);
    }
    let value_type = last.expect("a mean has inputs").value_type();
    let mut is_whole = true;
    let divide = |&sum: &i128| {
        // Dividing 128 bits takes several times as long.
        let mean =
            i64::try_from(sum).map_or_else(|_| sum / count, |sum| (sum / count as i64).into());
        is_whole &= mean * count == sum;
        mean as u64
    };
    let bits: Vec<u64> = sums.iter().map(divide).collect();
    Ok((Values::from(bits).into_type(value_type)?, is_whole))
}

/// The mean of anything but integers. It moves from the first input towards each further one, so
/// equal inputs give their own value exactly.
pub(super) fn mean(mut inputs: impl ExactSizeIterator<Item = Result<Values>>) -> Result<Values> {
    let mut mean = inputs.next().expect("a mean has inputs")?;
    let value_type = mean.value_type();
    let approach = |mean: &mut f64, x: f64, seen: f64| {
        *mean += match *mean {
            _ if x == *mean => 0.0,
            // The step from infinity to a finite number would give NaN.
            so_far if so_far.is_infinite() => x,
            so_far => (x - so_far) / seen,
        }
    };
    match value_type {
        ValueType::Double | ValueType::Complex | ValueType::Doubles(_) => {
            for (values, seen) in inputs.zip(2u32..) {
                let mut values = values?;
                let pairs = floats(&mut mean).iter_mut().zip(floats(&mut values));
                pairs.for_each(|(mean, x)| approach(mean, *x, seen.into()));
            }
        }
        ValueType::MinDouble | ValueType::MaxDouble | ValueType::TauAtomic => {
            // A field that is still at the limit of a double is an extreme of nothing.
            let is_measured = |x: f64| x.abs() != f64::MAX;
            let mut seen: Vec<f64> =
                floats(&mut mean).iter().map(|&x| is_measured(x).into()).collect();
            for values in inputs {
                let mut values = values?;
                let fields = floats(&mut mean).iter_mut().zip(floats(&mut values)).zip(&mut seen);
                for ((mean, &mut x), seen) in fields.filter(|((_, x), _)| is_measured(**x)) {
                    *seen += 1.0;
                    if *seen == 1.0 { *mean = x } else { approach(mean, x, *seen) }
                }
            }
            if value_type == ValueType::TauAtomic {
                let counts = floats(&mut mean).iter_mut().step_by(value_type.fields());
                counts
                    .filter(|count| **count > 0.0)
                    .for_each(|count| *count = count.round().max(1.0));
            }
        }
        _ => return mean_by_sum(mean, inputs),
    }
    Ok(mean)
}

/// For types whose fields cannot be averaged one by one. Cells that agree keep their value.
fn mean_by_sum(
    mut first: Values,
    others: impl ExactSizeIterator<Item = Result<Values>>,
) -> Result<Values> {
    let count = NonZeroU32::MIN.saturating_add(others.len() as u32);
    let (mut sums, mut differs) = (first.clone(), vec![false; first.len()]);
    for values in others {
        let values = values?;
        sums.add_at(0, values.view());
        for (at, differs) in differs.iter_mut().enumerate() {
            *differs |= values.slice(at..at + 1) != first.slice(at..at + 1);
        }
    }
    for at in (0..differs.len()).filter(|&at| differs[at]) {
        sums.divide_at(at, count);
        first.copy_at(at, sums.slice(at..at + 1));
    }
    Ok(first)
}

/// Integers must be 64 bits wide and their factor whole.
pub(super) fn scaled(mut values: Values, factor: f64) -> Result<Values> {
    let value_type = values.value_type();
    let overflow = || invalid(format!("a count times {factor} does not fit 64 bits"));
    if let Some(numbers) = values.as_u64_mut() {
        for x in numbers {
            *x =
                u128::from(*x).saturating_mul(factor as u128).try_into().map_err(|_| overflow())?;
        }
    } else if let Some(numbers) = values.as_i64_mut() {
        for x in numbers {
            *x =
                i128::from(*x).saturating_mul(factor as i128).try_into().map_err(|_| overflow())?;
        }
    } else if value_type.is_scalar() {
        let nothing = unmeasured(value_type);
        floats(&mut values).iter_mut().filter(|x| Some(**x) != nothing).for_each(|x| *x *= factor);
    } else {
        return Values::collect(
            value_type,
            values.view().iter().map(|x| scaled_composite(x, factor)),
        );
    }
    Ok(values)
}

fn scaled_composite(mut value: Value, factor: f64) -> Value {
    let parts: Vec<&mut f64> = match &mut value {
        Value::TauAtomic(of) if of.count > 0 => {
            of.sum_of_squares *= factor * factor;
            vec![&mut of.min, &mut of.max, &mut of.sum]
        }
        Value::Rate { numerator, .. } => vec![numerator],
        Value::Complex { re, im } => vec![re, im],
        Value::Doubles(numbers) => numbers.iter_mut().collect(),
        Value::Histogram(histogram) => histogram.counts.iter_mut().collect(),
        Value::ScaleFunction(function) => {
            function.terms.iter_mut().map(|term| &mut term.coefficient).collect()
        }
        _ => Vec::new(),
    };
    parts.into_iter().for_each(|part| *part *= factor);
    value
}

#[test]
fn a_mean_with_infinity_is_infinite_in_any_order() {
    let of = |numbers: [f64; 3]| {
        let inputs = numbers.into_iter().map(|number| Ok(Values::from(vec![number])));
        mean(inputs).unwrap().get(0).to_f64()
    };
    assert_eq!(of([1.0, 2.0, 6.0]), 3.0);
    assert_eq!(of([f64::INFINITY, 1.0, 2.0]), f64::INFINITY);
    assert_eq!(of([1.0, f64::NEG_INFINITY, 2.0]), f64::NEG_INFINITY);
    assert_eq!(of([1.0, 2.0, f64::INFINITY]), f64::INFINITY);
    assert!(of([f64::INFINITY, 1.0, f64::NEG_INFINITY]).is_nan());
}
