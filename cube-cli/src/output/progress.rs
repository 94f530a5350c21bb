//! One line on standard error that follows long work.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::printable;

const FIRST_DELAY: Duration = Duration::from_millis(500);
const INTERVAL: Duration = Duration::from_millis(100);
const ERASE_LINE: &str = "\r\x1b[K";

/// Shows only on a terminal, only once the work has taken a while, and is erased when dropped.
pub(crate) struct Progress {
    label: String,
    is_wanted: bool,
    start: Instant,
    last_shown: Mutex<Option<Instant>>,
}

impl Progress {
    pub(crate) fn new(label: &str) -> Self {
        Self::when(true, label)
    }

    /// For work that prints as it goes, and so must not share a terminal with this line.
    pub(crate) fn when(is_wanted: bool, label: &str) -> Self {
        let is_wanted = is_wanted && io::stderr().is_terminal();
        let label = printable(label).into_owned();
        Self { label, is_wanted, start: Instant::now(), last_shown: Mutex::new(None) }
    }

    /// Says which share of the work, from 0 to 1, is done. Any thread may call it.
    pub(crate) fn set(&self, share: f64) {
        if self.is_wanted
            && let Ok(mut last) = self.last_shown.try_lock()
            && last.map_or(self.start + FIRST_DELAY, |last| last + INTERVAL) <= Instant::now()
        {
            *last = Some(Instant::now());
            draw(&format!("{} {:3.0}%", self.label, 100.0 * share));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.last_shown.get_mut().is_ok_and(|last| last.is_some()) {
            draw("");
        }
    }
}

fn draw(text: &str) {
    // The work matters, and its display does not.
    let _ = io::stderr().write_all(format!("{ERASE_LINE}{text}").as_bytes());
}
