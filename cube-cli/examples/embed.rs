//! Runs `cube stat` within this process: `embed REPORT`.

use std::ffi::OsString;
use std::process::ExitCode;

fn main() -> ExitCode {
    let command = ["cube", "stat", "--top", "3"].map(OsString::from);
    let reports = std::env::args_os().skip(1);
    cube_cli::run(command.into_iter().chain(reports).collect()).into()
}
