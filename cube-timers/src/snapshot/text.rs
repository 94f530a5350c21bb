//! The report for people: the call tree, summed over threads.

use std::fmt;

use super::{Contents, Reading, Snapshot};
use crate::clock::Kind;
use crate::{Quantity, Value};

/// Deeper levels get a number instead, or the text would grow with the square of the depth.
const MOST_INDENTS: usize = 32;

fn number(quantity: &Quantity, value: Option<Value>) -> String {
    match (quantity.kind, value) {
        (_, None) => "n/a".to_owned(),
        (Kind::Nanoseconds, Some(value)) => format!("{:.6}", quantity.kind.in_unit(value)),
        (_, Some(Value::Integer(integer))) => integer.to_string(),
        (_, Some(Value::Real(real))) => real.to_string(),
    }
}

impl Contents {
    fn headings(&self) -> Vec<String> {
        let others = self.quantities[1..].iter().map(|quantity| quantity.name.clone());
        let usual = ["time", "%", "self", "visits"].map(String::from);
        usual.into_iter().chain(others).chain(["region".to_owned()]).collect()
    }

    fn table(&self) -> Vec<Vec<String>> {
        let sums = self.sums();
        let mut own: Vec<_> = sums.iter().map(Reading::time).collect();
        let mut whole = 0.0;
        for (path, sum) in self.paths.iter().zip(&sums).filter(|(path, _)| !path.timer) {
            match path.parent {
                Some(parent) => own[parent] = own[parent].saturating_sub(sum.time()),
                None => whole += sum.time().as_secs_f64(),
            }
        }
        let row = |(at, depth): (usize, usize)| {
            let (path, sum) = (&self.paths[at], &sums[at]);
            let mut row: Vec<_> = self
                .quantities
                .iter()
                .zip(&sum.values)
                .map(|(of, &value)| number(of, value))
                .collect();
            let share = 100.0 * sum.time().as_secs_f64() / whole;
            let share =
                if path.timer || whole == 0.0 { "-".to_owned() } else { format!("{share:.1}") };
            row.splice(
                1..1,
                [share, format!("{:.6}", own[at].as_secs_f64()), sum.visits().to_string()],
            );

            let indent = "  ".repeat(depth.min(MOST_INDENTS));
            let level = if depth > MOST_INDENTS { format!("({depth}) ") } else { String::new() };
            let kind = if path.timer { " (timer)" } else { "" };
            let state = if sum.is_running() { " (running)" } else { "" };
            row.push(format!("{indent}{level}{}{kind}{state}", path.label.title()));
            row
        };
        std::iter::once(self.headings()).chain(self.preorder().into_iter().map(row)).collect()
    }
}

impl fmt::Display for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Contents { rank, host, threads, attributes, unavailable, incomplete, misuse, .. } =
            &self.contents;
        let mut line = |text: &str| writeln!(f, "{}", text.replace(char::is_control, " "));
        let plural = if threads.len() == 1 { "" } else { "s" };
        line(&format!(
            "Rank {rank} on {host}, {} thread{plural}, times in seconds",
            threads.len()
        ))?;
        if let Some(reason) = &self.contents.partial {
            line(&format!("Partial: {reason}"))?;
        }
        attributes.iter().try_for_each(|(key, value)| line(&format!("{key}: {value}")))?;

        let table = self.contents.table();
        let width = |column| table.iter().map(|row: &Vec<String>| String::len(&row[column])).max();
        let widths: Vec<_> = (0..table[0].len() - 1).filter_map(width).collect();
        for row in &table {
            let numbers = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}  "));
            line(&(numbers.collect::<String>() + &row[widths.len()]))?;
        }
        unavailable
            .iter()
            .try_for_each(|(name, cause)| line(&format!("Unavailable {name}: {cause}")))?;
        incomplete
            .iter()
            .try_for_each(|(name, cause)| line(&format!("Incomplete {name}: {cause}")))?;
        misuse
            .iter()
            .try_for_each(|incidents| line(&format!("Misuse {}: {incidents}", incidents.kind)))
    }
}
