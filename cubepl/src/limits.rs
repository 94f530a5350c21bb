//! What keeps every expression finite. Going past a limit is an [`Error`](crate::Error).
//!
//! A report's *size* is the number of its metrics, regions, call paths and system resources.

/// Bytes in the text of one expression.
pub const TEXT_BYTES: usize = 1 << 22;

/// Levels of brackets, blocks and signs inside each other.
pub const NESTING: usize = 100;

/// Steps in one evaluation, plus [`STEPS_PER_ENTITY`] times the report's size.
///
/// A step is about one operator. Making room in an array, or a new string, takes several.
// A fuzzer would spend all its time in endless loops.
pub const STEPS: u64 = if cfg!(fuzzing) { 10_000 } else { 100_000_000 };

/// See [`STEPS`].
pub const STEPS_PER_ENTITY: u64 = 2_000;

/// Cells in one array, plus the report's size.
pub const CELLS: usize = 1 << 22;

/// Regular expressions in one expression.
pub const PATTERNS: usize = 1_000;

/// Times that one match of a regular expression may go back.
pub const BACKTRACKING: usize = 1_000_000;
