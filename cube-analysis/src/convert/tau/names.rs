//! What TAU packs into the name of a timer.

/// TAU appends this to a function that it has stopped measuring, but not in every call path.
const THROTTLED: &str = "[THROTTLED]";

pub(super) fn is_throttled(name: &str) -> bool {
    name.contains(THROTTLED)
}

/// The functions of a call path, outermost first.
pub(super) fn functions(path: &str) -> impl Iterator<Item = &str> {
    path.split(" => ").map(|name| name.trim_end().trim_end_matches(THROTTLED).trim())
}

/// A function that a sample has found on the stack.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Sampled<'a> {
    pub(super) function: &'a str,
    pub(super) file: &'a str,
}

impl<'a> Sampled<'a> {
    /// From `[SAMPLE] f [{a.c} {7}]` or `[UNWIND] a.c.7 [@] g [{b.c} {3}]`. The line is left out,
    /// so that all samples of a function meet.
    fn new(name: &'a str) -> Self {
        let untagged = ["[SAMPLE]", "[UNWIND]"].iter().find_map(|tag| name.strip_prefix(tag));
        let name = untagged.unwrap_or(name);
        let name = name.split_once(" [@] ").map_or(name, |(_call, function)| function);
        let (function, source) = name.rsplit_once(" [{").unwrap_or((name, ""));
        Self { function: function.trim(), file: source.split('}').next().unwrap_or_default() }
    }
}

/// Takes `TIMERS => [CONTEXT] TIMER => FUNCTIONS` apart, into the path of the timer that ran and
/// what the sample found within it. TAU's other entries for samples only sum these up.
pub(super) fn sample(path: &str) -> Option<(&str, impl Iterator<Item = Sampled<'_>>)> {
    let (timer, context) = path.split_once(" => [CONTEXT]")?;
    let (_, found) = context.split_once(" => ")?;
    Some((timer, functions(found).map(Sampled::new)))
}
