//! Every parser behind one function of bytes, with inputs to start from.
//!
//! A target parses its input and then uses the result as the tools would. Any error is fine; a
//! panic, an overflow, a hang or a great appetite for memory is a finding.

mod bundle;
mod deflate;
mod reports;
mod seeds;
mod texts;
mod traces;

use cuber::Result;

/// A parser under test.
#[derive(Debug)]
pub struct Target {
    /// Its name on the command line.
    pub name: &'static str,
    /// Parses and uses one input.
    pub run: fn(&[u8]) -> Result<()>,
    /// Inputs that it accepts.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// All parsers, and the one encoder of our own.
pub const TARGETS: [Target; 10] = [
    Target { name: "container", run: reports::container, seeds: reports::container_seeds },
    Target { name: "anchor", run: reports::anchor, seeds: reports::anchor_seeds },
    Target { name: "data", run: reports::data, seeds: reports::data_seeds },
    Target { name: "deflate", run: deflate::deflate, seeds: deflate::seeds },
    Target { name: "cubepl", run: texts::cubepl, seeds: texts::cubepl_seeds },
    Target { name: "spec", run: texts::spec, seeds: texts::spec_seeds },
    Target { name: "filter", run: texts::filter, seeds: texts::filter_seeds },
    Target { name: "paje", run: traces::paje, seeds: traces::paje_seeds },
    Target { name: "otf2", run: traces::otf2, seeds: traces::otf2_seeds },
    Target { name: "tau", run: traces::tau, seeds: traces::tau_seeds },
];
