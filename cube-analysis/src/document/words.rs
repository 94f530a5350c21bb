//! Amounts, ranks and call paths as a reader likes them.

use cuber::{CnodeId, Definitions, LocationId, names};

use super::escape::quoted;

const NAME_LETTERS: usize = 60;
const PATH_LETTERS: usize = 90;
const LISTED_RANGES: usize = 4;

/// To three digits, since rounding may carry a number over into the next unit.
fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

/// Three digits, or all that stand before the point.
pub fn number(value: f64) -> String {
    let magnitude = if value == 0.0 { 2.0 } else { rounded(value).abs().log10().floor() };
    format!("{value:.*}", (2.0 - magnitude).clamp(0.0, 12.0) as usize)
}

/// Such as `0.125 s` or `12.5 µs`.
pub fn seconds(value: f64) -> String {
    match rounded(value).abs() {
        size if size < 1e-12 => "0 s".to_owned(),
        size if size < 1e-6 => format!("{} ns", number(value * 1e9)),
        size if size < 1e-3 => format!("{} µs", number(value * 1e6)),
        size if size < 0.1 => format!("{} ms", number(value * 1e3)),
        _ => format!("{} s", number(value)),
    }
}

/// Such as `950` or `12.5 million`.
pub fn count(value: f64) -> String {
    match value {
        1e9.. => format!("{} billion", number(value / 1e9)),
        1e6.. => format!("{} million", number(value / 1e6)),
        _ => format!("{value:.0}"),
    }
}

/// Such as `1 call` or `12.5 million calls`.
pub fn calls(value: f64) -> String {
    format!("{} {}", count(value), if value.round() == 1.0 { "call" } else { "calls" })
}

/// Such as `8 bytes` or `12.5 MB`.
pub fn bytes(value: f64) -> String {
    match value {
        1e9.. => format!("{} GB", number(value / 1e9)),
        1e6.. => format!("{} MB", number(value / 1e6)),
        1e4.. => format!("{} kB", number(value / 1e3)),
        _ => format!("{value:.0} bytes"),
    }
}

/// Such as `12%`.
pub fn percent(part: f64, whole: f64) -> String {
    format!("{:.0}%", 100.0 * part / whole)
}

/// Such as `rank 3` or `ranks 0-3, 8`, from ascending ranks.
pub fn ranks(ranks: &[i64]) -> String {
    let ranges: Vec<_> = ranks.chunk_by(|a, b| a.checked_add(1) == Some(*b)).collect();
    let describe = |range: &&[i64]| match range {
        [first, .., last] => format!("{first}-{last}"),
        _ => range[0].to_string(),
    };
    let listed = ranges.iter().take(LISTED_RANGES).map(describe).collect::<Vec<_>>().join(", ");
    match ranks.len() {
        1 => format!("rank {listed}"),
        _ if ranges.len() <= LISTED_RANGES => format!("ranks {listed}"),
        count => format!("{count} ranks ({listed}, …)"),
    }
}

/// Such as `rank 3`, or `rank 3, thread 1` for a worker.
pub fn location(definitions: &Definitions, id: LocationId) -> String {
    let rank = definitions.group(definitions.group_of(id)).rank;
    match definitions.location(id).rank {
        0 => format!("rank {rank}"),
        thread => format!("rank {rank}, thread {thread}"),
    }
}

fn short_label(definitions: &Definitions, cnode: CnodeId) -> String {
    let mut label = names::label(definitions, cnode).into_owned();
    let name = definitions.cnode_name(cnode);
    // The types in a C++ function's name would leave no room for its callers.
    if name.contains('(') && !name.contains(['@', '{']) && !name.contains("operator") {
        let plain = names::qualified_name(name);
        if !plain.is_empty() {
            label.replace_range(..name.len(), &plain);
        }
    }
    match label.char_indices().nth(NAME_LETTERS) {
        Some((end, _)) => format!("{}…", &label[..end]),
        None => label,
    }
}

/// The last call of a call path, for a sentence.
pub fn name(definitions: &Definitions, cnode: CnodeId) -> String {
    quoted(&short_label(definitions, cnode))
}

/// As much of the end of a call path as fits a line.
pub fn short_path(definitions: &Definitions, cnode: CnodeId) -> String {
    let mut path = short_label(definitions, cnode);
    for caller in definitions.call_tree().ancestors(cnode) {
        let longer = format!("{}/{path}", short_label(definitions, caller));
        if longer.chars().count() > PATH_LETTERS {
            return format!("…/{path}");
        }
        path = longer;
    }
    path
}

#[test]
fn amounts_have_three_digits_and_ranks_form_ranges() {
    assert_eq!(
        [0.6, 1234.6, 0.0125, 2e-7].map(seconds),
        ["0.600 s", "1235 s", "12.5 ms", "200 ns"]
    );
    assert_eq!([ranks(&[3]), ranks(&[0, 1, 2, 8])], ["rank 3", "ranks 0-2, 8"]);
    assert_eq!(ranks(&[0, 2, 4, 6, 8]), "5 ranks (0, 2, 4, 6, …)");
}

#[test]
fn a_time_that_rounds_up_takes_the_larger_unit() {
    assert_eq!([0.099_99, 0.0994, 9.996].map(seconds), ["0.100 s", "99.4 ms", "10.0 s"]);
}
