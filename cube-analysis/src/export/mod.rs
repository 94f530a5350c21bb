//! Reports as plain tables and stacks, for data frames, databases and flame graphs.
//!
//! ```
//! use cube_analysis::export::{Runs, Shape, Table};
//!
//! # let folder = tempfile::tempdir()?;
//! # cube_testkit::sample(folder.path());
//! let runs = Runs::find(&[folder.path()], cuber::OpenOptions::new(), |_, _| {})?;
//! let time = &runs.columns(&["time"])?[0];
//! let (_, table) = Table::of_each_run(runs.open(0)?, Shape::default())?.remove(0);
//! let seconds = table.values(time, 0..table.item_count())?.expect("this run has the metric");
//! assert_eq!(seconds.to_f64(), [111.0, 222.0, 444.0, 888.0, 1776.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod column;
mod folded;
#[cfg(feature = "parquet")]
mod parquet;
mod runs;
mod table;

#[cfg(feature = "parquet")]
pub use self::parquet::save_as_parquet;
pub use column::{Column, plain_numbers};
pub use folded::write_folded;
pub use runs::Runs;
pub use table::{Labels, Shape, Table};
