//! The program as its users run it. One module for each command, in one binary that links once.

#![allow(dead_code)]

#[path = "../common/mod.rs"]
mod common;

mod algebra;
mod convert;
mod cube_dump;
mod derive;
mod dump;
mod info;
mod pop;
mod profiles;
mod program;
mod score;
mod tau;
