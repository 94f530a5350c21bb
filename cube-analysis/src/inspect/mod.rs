//! Questions about reports that a table answers: statistics and checks.
//!
//! ```
//! use cube_analysis::inspect::{Checks, Peers, Population, sanity};
//! use cuber::{Calls, Places, Report};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = cube_testkit::sample(folder.path());
//! let report = Report::open(path)?;
//! let peers = Peers::new(&report, Places::All)?;
//! let spread = &peers.spreads(report.find_metric("time")?, Calls::All)?[0];
//! assert_eq!((spread.population, spread.statistics.quartiles[1]), (Population::Threads, 310.0));
//! assert_eq!(spread.highest.and_then(|slowest| slowest.rank), Some(1));
//!
//! let checks = sanity(&report, &Checks::default(), |_| {})?;
//! assert!(!checks.iter().any(|check| check.has_failed()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod callers;
mod change;
mod distribution;
#[doc(hidden)]
pub mod epik;
mod flat;
mod imbalance;
mod name_list;
#[doc(hidden)]
pub mod parts;
#[doc(hidden)]
pub mod patterns;
mod peers;
mod sanity;
mod side_by_side;
mod spread;
mod system;
mod values;

pub use callers::{Callers, Link, outermost};
#[doc(hidden)]
pub use change::{Change, Order, all_changes};
pub use flat::with_calls_of;
#[doc(hidden)]
pub use flat::{by_falling_magnitude, by_falling_value, by_type, region_types};
pub use imbalance::{Imbalance, imbalance};
pub use name_list::NameList;
pub use peers::{Peers, Population};
pub use sanity::{Check, Checks, Rule, sanity};
#[doc(hidden)]
pub use side_by_side::{Abridgement, Column, SideBySide, Where};
pub use spread::{Holder, Spread, Statistics};
#[doc(hidden)]
pub use system::{Host, hosts, wall_clock};
#[doc(hidden)]
pub use values::{Finding, first_value};
