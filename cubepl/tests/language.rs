//! The language on its own: values, messages, limits, and rows against single points.

use std::cell::RefCell;
use std::convert::Infallible;

use cubepl::{Context, Error, Evaluator, Facts, Failure, Lanes, Library, Reference, Scope};
use proptest::prelude::*;

/// Every metric has these numbers.
struct Points(Vec<f64>);

impl Scope for Points {
    type Error = Infallible;

    fn lanes(&self) -> usize {
        self.0.len()
    }

    fn reference(&mut self, _: Reference) -> Result<Lanes, Infallible> {
        Ok(self.0.clone().into())
    }

    fn context(&self, _: Context, index: usize, lane: usize) -> Option<f64> {
        (index == 0).then_some(self.0[lane] + 1.0)
    }

    fn varies(&self, _: Context) -> bool {
        true
    }
}

struct Listener<'a>(&'a RefCell<Vec<String>>);

impl Facts for Listener<'_> {
    fn warn(&self, warning: Error) {
        self.0.borrow_mut().push(warning.to_string());
    }
}

fn run(text: &str, points: &[f64]) -> Result<(Vec<f64>, Vec<String>), Error> {
    let (mut library, warnings) = (Library::default(), RefCell::default());
    let mut program = library.compile(text)?;
    program.link(|_| Some(0));
    let mut scope = Points(points.to_vec());
    let lanes = Evaluator::new(&library, &program, Listener(&warnings)).evaluate(&mut scope);
    let lanes = lanes.map_err(|Failure::Expression(error)| error)?;
    Ok((lanes.into_vec(points.len()), warnings.into_inner()))
}

fn value(text: &str) -> f64 {
    run(text, &[5.0]).unwrap_or_else(|error| panic!("{text}: {error}")).0[0]
}

fn holds(condition: &str) -> bool {
    value(&format!("{{ if ({condition}) {{ ${{r}} = 1; }}; return ${{r}}; }}")) == 1.0
}

fn message(text: &str) -> String {
    run(text, &[5.0]).expect_err(text).to_string()
}

#[test]
fn values() {
    for (text, expected) in [
        ("", 0.0),
        ("1.2.3", 1.2),
        ("2 ^ 3 ^ 2", 64.0),
        ("8 / -2 * 2", -2.0),
        ("||1 - 3| - 7|", 5.0),
        ("\u{feff}1 +\r\n2 // no newline", 3.0),
        ("sqrt (9) + metric::m( i , e )", 8.0),
        ("{ ${a}[4] = 1; return sizeof (a) + sizeof(b); }", 5.0),
        ("{ ${a} = 1; return ${a}[-1] + 10 * ${a}[-0.5]; }", 10.0),
        ("{ ${s} = \" -1.5e2x\"; return ${s}; }", -150.0),
        ("{ ${x} = 0 * { ${a} = 1; return 1; }; return ${a}; }", 0.0),
        ("{ if (false) {} elseif (false) {} else { ${a} = 3; }; return ${a}; }", 3.0),
    ] {
        assert_eq!(value(text), expected, "{text}");
    }
}

#[test]
fn conditions() {
    for (condition, expected) in [
        ("true xor true", false),
        ("false xor 1 < 2", true),
        ("(1 + 1) * 2 == 4 and (true)", true),
        ("(\"a\") eq \"a\"", false),
        ("lowercase(1 / 3) eq \"0.33333333333333\"", true),
        ("lowercase(10 ^ 14) eq \"1e+14\" and lowercase(1 / 10 ^ 5) eq \"1e-05\"", true),
        (r#""a/b" =~ /^a\/b$/"#, true),
        (r#""!$omp for @x" =~ /^!\$omp\sfor\b.\@\w$/"#, true),
        (r#""f<1>[" =~ /\<\d\>[[&]/"#, true),
        (r#""abab" =~ /^([[:alpha:]]{2})\1$/"#, true),
        (r#""fort" =~ /for\b/"#, false),
    ] {
        assert_eq!(holds(condition), expected, "{condition}");
    }
}

#[test]
fn errors_say_where_and_why() {
    for (text, expected) in [
        (
            "1 +\n  * 2",
            "line 2, column 3: expected a value, such as 2, ${name} or metric::time(), found '*'",
        ),
        ("1e3", "line 1, column 2: expected an operator or the end, found 'e3'"),
        ("{ ${a} = 1 return 1; }", "line 1, column 12: expected ';', found 'return'"),
        ("\"é\" + \"b", "line 1, column 7: the string has no closing quote"),
        ("metric::m(x)", "line 1, column 11: expected 'i' or 'e', found 'x'"),
    ] {
        assert_eq!(message(text), expected);
    }
}

#[test]
fn limits_end_in_errors() {
    let slow_match = format!("{{ if (\"{}\" =~ /^(a|a?)+\\1b/) {{}}; return 1; }}", "a".repeat(60));
    for (text, cause) in [
        ("(".repeat(100_000), "100 levels of nesting"),
        ("-".repeat(100_000), "100 levels of nesting"),
        ("{".to_owned() + &"if (true) {".repeat(100_000), "100 levels of nesting"),
        (
            "{ while (true) {}; return 1; }".into(),
            "column 3: more than the limit of 100000000 steps",
        ),
        ("{ ${a}[10 ^ 12] = 1; return 1; }".into(), "cells in an array"),
        (slow_match, "steps back in a regular expression"),
    ] {
        assert!(message(&text).contains(cause), "{}", message(&text));
    }
}

#[test]
fn long_chains_and_the_deepest_nesting_work() {
    assert_eq!(value(&("1".to_owned() + &" + 1 * 1".repeat(200_000))), 200_001.0);
    assert!(holds(&("true".to_owned() + &" and 1 < 2".repeat(100_000))));
    assert_eq!(value(&format!("{}7{}", "abs(".repeat(100), ")".repeat(100))), 7.0);
}

#[test]
fn only_what_is_evaluated_warns() {
    let warning = "line 1, column 15: the argument is negative or not a number, so the result is 0";
    let text = "metric::m() * sqrt(metric::m() - 1)";
    assert_eq!(run(text, &[0.0, 5.0]).unwrap(), (vec![0.0, 10.0], vec![]));
    assert_eq!(run(text, &[0.5, 5.0]).unwrap(), (vec![0.0, 10.0], vec![warning.to_owned()]));
}

fn expression() -> impl Strategy<Value = String> {
    let leaves = &["0", "1", "2.5", "metric::m()", "${a}", "${a}[1]", "arg2", "sizeof(a)"][..];
    let shapes = &[
        "(A + B)",
        "(A - B)",
        "(A * B)",
        "(A / B)",
        "max(A, sqrt(B))",
        "${a}[A]",
        "random(A)",
        "{ ${a} = A; return B; }",
        "{ ${a}[1] = A; return B; }",
        "{ if (A > 1 or ${a} eq \"1\") { ${a} = B; }; return ${a}; }",
    ][..];
    prop::sample::select(leaves).prop_map(String::from).prop_recursive(4, 24, 2, move |inner| {
        (prop::sample::select(shapes), inner.clone(), inner)
            .prop_map(|(shape, a, b)| shape.replace('A', &a).replace('B', &b))
    })
}

proptest! {
    #![proptest_config(cube_testkit::seeded(2000))]

    #[test]
    fn a_row_equals_its_points(text in expression()) {
        let points = [0.0, 1.0, -2.0, 3.0];
        let alone = points.map(|point| run(&text, &[point]).unwrap().0[0]);
        for (together, alone) in run(&text, &points).unwrap().0.into_iter().zip(alone) {
            prop_assert!(together == alone || (together.is_nan() && alone.is_nan()));
        }
    }

    #[test]
    fn no_text_panics(text in r#"(\$\{a\}|metric::m|if|return|=~|<<|>>|[-+*/^|(){}\[\];,=<"\\é1. ]){0,12}"#) {
        prop_assert!(run(&text, &[1.0, 2.0]).err().is_none_or(|error| error.line() == 1));
    }
}
