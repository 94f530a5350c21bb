//! Difference and multiple of values, cell by cell, for every type.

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

/// Not for minima and maxima, whose differences do not aggregate.
pub(super) fn difference(mut minuend: Values, subtrahend: Values) -> Result<Values> {
    let value_type = minuend.value_type();
    if value_type == ValueType::TauAtomic {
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
    let min = extremes(a).0 - extremes(b).0;
    let max = extremes(a).1 - extremes(b).1;
    let sum = a.sum - b.sum;
    Value::TauAtomic(Statistics { count, min, max, sum, sum_of_squares: sum * sum / count as f64 })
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
