//! The `cube` program.

use std::process::ExitCode;

fn main() -> ExitCode {
    cube_cli::run(std::env::args_os().collect()).into()
}
