//! Folded stacks, which flame-graph tools read: `main;solve;send 1200`.

use std::io::{self, Write};

use cuber::{Error, MetricChoice, Places, Report, Step, Value, names};

use crate::invalid;

/// Writes a line for each call path with a positive exclusive value, below `root` if that is given.
///
/// Seconds become whole nanoseconds, since most tools read integers only. Returns how many call
/// paths were left out because their value is negative or not finite. Fails for a metric that does
/// not [add up](Report::adds_up). Each run of a series has its name as one more root.
pub fn write_folded<E: From<Error> + From<io::Error>>(
    report: &Report,
    metric: MetricChoice,
    root: Option<&str>,
    out: &mut impl Write,
) -> Result<usize, E> {
    let placed = report.with_tasks_placed();
    let report = placed.as_ref().unwrap_or(report);
    let name = &report.definitions().metric(metric.0).name;
    let cause = match (report.has_values(metric.0), report.adds_up(metric.0)) {
        (false, _) => Some("has no values"),
        (_, false) => Some("does not add up, as a flame graph needs"),
        _ => None,
    };
    if let Some(cause) = cause {
        return Err(invalid(format!("metric '{name}' {cause}")).in_file(report.path()).into());
    }
    let mut left_out = 0;
    for run in report.run_scopes() {
        let mut stack = String::new();
        root.iter().chain(&run.name).for_each(|name| push_frame(&mut stack, name));
        left_out += write_stacks::<E>(report, (metric, run.places), stack, out)?;
    }
    Ok(left_out)
}

fn write_stacks<E: From<Error> + From<io::Error>>(
    report: &Report,
    (metric, places): (MetricChoice, Places<'_>),
    mut stack: String,
    out: &mut impl Write,
) -> Result<usize, E> {
    let values = report.call_tree_values(metric, places)?.exclusive;
    let definitions = report.definitions();
    let is_seconds = report.is_time(metric.0) && !definitions.metric(metric.0).unit.is_empty();
    let (mut starts, mut left_out) = (Vec::new(), 0);
    for step in definitions.call_tree().walk() {
        let Step::Enter(cnode) = step else {
            stack.truncate(starts.pop().unwrap_or_default());
            continue;
        };
        starts.push(stack.len());
        push_frame(&mut stack, &names::label(definitions, cnode));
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
