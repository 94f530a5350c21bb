//! `cube3to4`, `cube4to3` and `tau2cube`

use std::path::{Path, PathBuf};

use super::reports::{open_as_stored, with_suffix};
use super::{Arguments, Tool};
use crate::commands::convert::{read_tau, save_as_cube3};
use crate::output::spare_reports;
use crate::writing::{self, Destination};
use crate::{Output, Result};

pub(super) const FROM_CUBE3: Tool = Tool {
    options: "o:",
    usage: "\
Usage: cube3to4 [-o OUTPUT] FILE...
Converts CUBE3 files to .cubex.

  -o OUTPUT  Write OUTPUT.cubex, OUTPUT.1.cubex and so on, not FILE.cubex

See also: cube help convert",
    run: from_cube3,
};

pub(super) const TO_CUBE3: Tool = Tool {
    options: "o:",
    usage: "\
Usage: cube4to3 [-o OUTPUT] FILE...
Converts reports to CUBE3.

  -o OUTPUT  Write OUTPUT, OUTPUT.1 and so on, not FILE.cube

See also: cube help convert",
    run: to_cube3,
};

pub(super) const FROM_TAU: Tool = Tool {
    options: "o:",
    usage: "\
Usage: tau2cube [FOLDER] [-o OUTPUT]
Converts the TAU profiles in FOLDER, or else in the working directory.

  -o OUTPUT  Write OUTPUT.cubex, not tau_profile.cubex

See also: cube help convert",
    run: from_tau,
};

fn numbered(output: &Path, number: usize) -> PathBuf {
    if number == 0 || cubew::is_stream(output) {
        output.to_owned()
    } else {
        output.with_added_extension(number.to_string())
    }
}

fn from_cube3(arguments: &Arguments, _: &mut Output) -> Result<()> {
    for (number, name) in arguments.at_least(1)?.iter().enumerate() {
        // A bare name means the CUBE3 file, even if an earlier run has left a .cubex beside it.
        let mut old =
            ["cube", "cube.gz"].into_iter().map(|suffix| name.with_added_extension(suffix));
        let path =
            old.find(|path| !name.is_file() && path.is_file()).unwrap_or_else(|| name.clone());
        let output = arguments.path('o').map(|output| numbered(output, number));
        let output = output.unwrap_or_else(|| writing::stem(&path));
        // Given a .cubex, this would replace it with one whose clusters are expanded.
        spare_reports(&writing::with_ending(&output, ""), std::slice::from_ref(&path))?;
        writing::save(&open_as_stored(&path)?, &output, false)?;
    }
    Ok(())
}

fn to_cube3(arguments: &Arguments, _: &mut Output) -> Result<()> {
    let names = arguments.at_least(1)?;
    let inputs: Vec<_> = names.iter().map(|name| with_suffix(name)).collect();
    for (number, name) in names.iter().enumerate() {
        let output = match arguments.path('o') {
            Some(output) => numbered(output, number),
            None => writing::stem(name).with_added_extension("cube"),
        };
        spare_reports(&output, &inputs)?;
        save_as_cube3(open_as_stored(name)?, &output)?;
    }
    Ok(())
}

fn from_tau(arguments: &Arguments, _: &mut Output) -> Result<()> {
    let folder =
        if arguments.operands.is_empty() { Path::new(".") } else { &arguments.exactly::<1>()?[0] };
    Destination::plain(arguments.path('o')).save(&read_tau(folder)?, "tau_profile")
}
