//! The C interface of the timers. The comments of the entry points in `api` go into
//! `cube_timers.h`, and those in `cctk` into `cctk_Timers.h`.

mod api;
mod cactus;
mod cctk;
mod fortran;

pub use api::*;
pub use cctk::*;
