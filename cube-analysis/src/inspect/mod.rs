//! Questions about reports that a table answers: statistics and checks.
//!
//! ```
//! use cube_analysis::inspect::{Checks, Spread, sanity};
//! use cuber::{Calls, Report};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = cube_testkit::sample(folder.path());
//! let report = Report::open(path)?;
//! let spread = Spread::over_locations(&report, report.find_metric("time")?, Calls::All)?;
//! assert_eq!((spread.minimum, spread.quartiles[1], spread.maximum), (31.0, 310.0, 3100.0));
//!
//! let checks = sanity(&report, &Checks::default(), |_| {})?;
//! assert!(!checks.iter().any(|check| check.has_failed()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(hidden)]
pub mod epik;
mod flat;
mod name_list;
mod sanity;
mod side_by_side;
mod spread;
mod system;
mod values;

#[doc(hidden)]
pub use flat::{by_falling_magnitude, by_falling_value, by_type, calls_of, region_types};
pub use name_list::NameList;
pub use sanity::{Check, Checks, Rule, sanity};
#[doc(hidden)]
pub use side_by_side::{Abridgement, Column, SideBySide, Where};
pub use spread::Spread;
#[doc(hidden)]
pub use system::{Host, hosts, run_count, wall_clock};
#[doc(hidden)]
pub use values::{Finding, first_value};
