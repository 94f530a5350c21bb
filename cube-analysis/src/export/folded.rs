//! Folded stacks, which flame-graph tools read: `main;solve;send 1200`.

use std::io::{self, Write};

use cuber::{Error, MetricChoice, Places, Report, Step, Value};

use super::adds_up;
use crate::invalid;

/// Writes a line for each call path with a positive exclusive value, below `root` if that is given.
///
/// Seconds become whole nanoseconds, since most tools read integers only. Returns how many call
/// paths were left out because their value is negative or not finite. Fails for a metric that does
/// not [add up](adds_up).
pub fn write_folded<E: From<Error> + From<io::Error>>(
    report: &Report,
    metric: MetricChoice,
    root: Option<&str>,
    out: &mut impl Write,
) -> Result<usize, E> {
    let values = report.call_tree_values(metric, Places::All)?.exclusive;
    let definitions = report.definitions();
    let metric = definitions.metric(metric.0);
    if !adds_up(metric) {
        let cause = format!("metric '{}' does not add up, as a flame graph needs", metric.name);
        return Err(invalid(cause).in_file(report.path()).into());
    }
    let is_seconds = ["s", "sec", "seconds"].contains(&metric.unit.to_lowercase().as_str());
    let (mut stack, mut starts, mut left_out) = (String::new(), Vec::new(), 0);
    root.iter().for_each(|name| push_frame(&mut stack, name));
    for step in definitions.call_tree().walk() {
        let Step::Enter(cnode) = step else {
            stack.truncate(starts.pop().unwrap_or_default());
            continue;
        };
        starts.push(stack.len());
        push_frame(&mut stack, definitions.cnode_name(cnode));
        let value = values.get(cnode.index());
        let number = if is_seconds { (value.to_f64() * 1e9).round() } else { value.to_f64() };
        match value {
            _ if number == 0.0 => {}
            _ if number < 0.0 || !number.is_finite() => left_out += 1,
            Value::Int(count) if !is_seconds => writeln!(out, "{stack} {count}")?,
            Value::UInt(count) if !is_seconds => writeln!(out, "{stack} {count}")?,
            _ => writeln!(out, "{stack} {number}")?,
        }
    }
    Ok(left_out)
}

/// The format has no escapes, so what would end a frame or a line is replaced.
fn push_frame(stack: &mut String, name: &str) {
    stack.extend((!stack.is_empty()).then_some(';'));
    let name = if name.trim().is_empty() { "?" } else { name };
    stack.extend(name.chars().map(|c| match c {
        ';' => ':',
        _ if c.is_control() => ' ',
        _ => c,
    }));
}
