//! CubePL, the language of derived metrics in Cube reports.
//!
//! To use derived metrics, use the crate `cuber`; this one is internal to it. It sees a
//! report through [`Facts`] and the point of evaluation through [`Scope`], and touches nothing else.
//!
//! ```
//! use cubepl::{Evaluator, Facts, Lanes, Library, Reference, Scope};
//!
//! /// One metric on three locations.
//! struct Row;
//! impl Facts for Row {}
//! impl Scope for Row {
//!     type Error = std::convert::Infallible;
//!     fn lanes(&self) -> usize {
//!         3
//!     }
//!     fn reference(&mut self, _: Reference) -> Result<Lanes, Self::Error> {
//!         Ok(vec![1.0, 2.0, 3.0].into())
//!     }
//! }
//!
//! let mut library = Library::default();
//! let mut program = library.compile("2 * metric::time() + 1")?;
//! program.link(|name| (name == "time").then_some(0));
//! let row = Evaluator::new(&library, &program, Row).evaluate(&mut Row).unwrap();
//! assert_eq!(row.into_vec(3), [3.0, 5.0, 7.0]);
//! # Ok::<(), cubepl::Error>(())
//! ```

#![forbid(unsafe_code)]
#![doc(hidden)]

mod compile;
mod error;
mod host;
mod lanes;
mod library;
pub mod limits;
mod numbers;
mod pattern;
mod predefined;
mod program;
mod run;
mod texts;

pub use compile::rename_operands;
pub use error::{Error, Failure};
pub use host::{Datum, Facts, Flavour, Reference, Scope, Target};
pub use lanes::Lanes;
pub use library::{Effects, Library};
pub use predefined::{Context, Entity, Fact, Member};
pub use program::{Ghost, Program};
pub use run::Evaluator;
