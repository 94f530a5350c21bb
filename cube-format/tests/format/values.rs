use cube_format::{
    ByteOrder, Histogram, Measurement, ScaleFunction, Statistics, Term, Value, ValueType, Values,
};

fn statistics(count: u64, min: f64, max: f64, sum: f64, sum_of_squares: f64) -> Value {
    Value::TauAtomic(Statistics { count, min, max, sum, sum_of_squares })
}

fn histogram(min: f64, max: f64, counts: [f64; 2]) -> Value {
    Value::Histogram(Histogram { min, max, counts: counts.into() })
}

fn decode(value_type: ValueType, order: ByteOrder, bytes: &[u8]) -> Values {
    let mut values = Values::neutral(value_type, 0);
    let read = |buffer: &mut [u8]| {
        buffer.copy_from_slice(bytes);
        Ok(())
    };
    values.decode(value_type, bytes.len() / value_type.size(), order, read).unwrap();
    values
}

fn total(value_type: ValueType, values: impl IntoIterator<Item = Value>) -> Value {
    Values::collect(value_type, values).unwrap().view().total()
}

#[test]
fn every_type_survives_packing() {
    let term = Term { coefficient: 2.5, numerator: -1, denominator: 2, log_power: 1 };
    let measurements = vec![Measurement { processes: 64, mean: 1.5, width: 0.25 }];
    for (name, size, value) in [
        ("FLOAT", 8, Value::Double(-1.5)),
        ("MINDOUBLE", 8, Value::Min(2.0)),
        ("MAXDOUBLE", 8, Value::Max(3.0)),
        ("INT8", 1, Value::Int(-128)),
        ("SHORT INT", 2, Value::Int(-32768)),
        ("INT", 4, Value::Int(i32::MIN.into())),
        ("INTEGER", 8, Value::Int(i64::MIN)),
        ("CHAR", 1, Value::UInt(255)),
        ("SHORT UNSIGNED INT", 2, Value::UInt(65535)),
        ("uint32", 4, Value::UInt(u32::MAX.into())),
        ("UINT64", 8, Value::UInt(u64::MAX)),
        ("TAU_ATOMIC", 36, statistics(2, 2.0, 6.0, 8.0, 40.0)),
        ("RATE", 16, Value::Rate { numerator: 1.0, denominator: 3.0 }),
        ("COMPLEX", 16, Value::Complex { re: 3.0, im: 4.0 }),
        ("NDOUBLES(3)", 24, Value::Doubles(vec![1.0, 2.0, 3.0])),
        ("HISTOGRAM(2)", 32, histogram(0.0, 1.0, [4.0, 5.0])),
        (
            "SCALE_FUNC",
            848,
            Value::ScaleFunction(ScaleFunction { terms: vec![term], measurements }),
        ),
    ] {
        let value_type = ValueType::from_name(name).unwrap();
        assert_eq!(ValueType::from_name(&value_type.to_string()), Some(value_type));
        let mut row = Values::neutral(value_type, 3);
        assert!(row.view().is_neutral());
        row.set(1, &value).unwrap();
        assert!(!row.view().is_neutral());
        assert_eq!(row.view().total(), value, "{name}");
        let packed = row.view().encode(value_type, &mut Vec::new()).unwrap().to_vec();
        assert_eq!(packed.len(), 3 * size, "{name}");
        assert_eq!(decode(value_type, ByteOrder::NATIVE, &packed), row, "{name}");
    }
}

#[test]
fn big_endian_values_are_swapped_field_by_field() {
    assert_eq!(decode(ValueType::Int16, ByteOrder::Big, &[0xff, 0xfe]).get(0), Value::Int(-2));
    let bytes =
        [&2u32.to_be_bytes()[..], [2.0, 6.0, 8.0, 40.0].map(f64::to_be_bytes).as_flattened()]
            .concat();
    assert_eq!(
        decode(ValueType::TauAtomic, ByteOrder::Big, &bytes).get(0),
        statistics(2, 2.0, 6.0, 8.0, 40.0)
    );
}

#[test]
fn what_does_not_fit_is_not_stored() {
    let refusal = |values: Values, value_type| {
        values.view().encode(value_type, &mut Vec::new()).unwrap_err().to_string()
    };
    assert_eq!(refusal(vec![256u64].into(), ValueType::UInt8), "256 does not fit UINT8");
    assert_eq!(refusal(vec![-1i64].into(), ValueType::UInt64), "-1 does not fit UINT64");
    assert_eq!(
        refusal(vec![1.5].into(), ValueType::Int64),
        "DOUBLE values cannot be stored as INT64"
    );
}

#[test]
fn narrow_integers_add_up_without_overflow() {
    assert_eq!(total(ValueType::Int8, vec![Value::Int(100); 3]), Value::Int(300));
}

#[test]
fn differences_drop_rounding_error_and_never_wrap_a_count() {
    let difference = |mut a: Values, b: Values| {
        a.subtract_at(0, b.view());
        a
    };
    assert_eq!(
        difference(vec![0.1 + 0.2, 1.0].into(), vec![0.3, 3.0].into()),
        vec![0.0, -2.0].into()
    );
    assert_eq!(difference(vec![1u64, 5].into(), vec![2u64, 3].into()), vec![0u64, 2].into());
}

#[test]
fn histograms_are_rebinned_whatever_their_order() {
    let (low, high) = (histogram(0.0, 2.0, [1.0, 2.0]), histogram(2.0, 4.0, [4.0, 8.0]));
    for parts in [[low.clone(), high.clone()], [high, low]] {
        assert_eq!(total(ValueType::Histogram(2), parts), histogram(0.0, 4.0, [3.0, 12.0]));
    }
}

#[test]
fn many_rates_add_up_without_overflow() {
    let rates = vec![Value::Rate { numerator: 500.0, denominator: 1000.0 }; 1000];
    assert!((total(ValueType::Rate, rates).to_f64() - 500.0).abs() < 1e-9);
}
