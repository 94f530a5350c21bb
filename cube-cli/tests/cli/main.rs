//! The program as its users run it. One module for each command, in one binary that links once.

#[path = "../common/mod.rs"]
mod common;

mod agreement;
mod algebra;
mod audit;
mod bombs;
mod built_in_spec;
mod calltree;
mod checks;
mod coming_from_cube;
mod comparing;
mod convert;
mod cube_dump;
mod derive;
mod dump;
mod export;
mod info;
mod manual;
mod many;
mod meaning;
mod missing;
mod old_habits;
mod originals;
mod partial;
mod pop;
mod profiles;
mod program;
mod regression;
mod remap;
mod replacing;
mod sample;
mod scaling;
mod score;
mod server;
mod stat;
mod stored;
mod summaries;
mod tables;
mod tau;
mod trace;
mod view;
mod waits;
