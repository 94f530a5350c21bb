//! `scorep-score`

use std::io::Write;

use clap::ValueEnum;

use super::reports::open_report;
use super::{Arguments, Tool};
use crate::commands::score::{Request, SortKey};
use crate::output::Format;
use crate::{Error, Output, Result};

const USAGE: &str = "\
Usage: scorep-score [-r] [-f FILTER] [-c N] [-m] [-s KEY] [-g [CRITERIA]] PROFILE
Estimates the size of a trace from a profile.

  -r             Add a row for each region
  -f FILTER      Show the effect of this filter file
  -c N           Assume that the trace records N hardware counters
  -m             Show mangled names
  -s KEY         Sort by maxbuffer (default), totaltime, timepervisit, visits or name
  -g [CRITERIA]  Write initial_scorep.filter. The criteria and their defaults are
                 bufferpercent=1,bufferabsolute=0,timepervisit=1,visits=0,type=usr
  -g all         Write max_scorep.filter, with every region that a filter can remove

See also: cube help score";

pub(super) const TOOL: Tool = Tool {
    options: "rf:c:ms:g",
    usage: USAGE,
    run: |arguments, out| run(arguments, out).map_err(|error| error.with_status(1)),
};

fn run(arguments: &Arguments, out: &mut Output) -> Result<()> {
    let (criteria, path) = match &arguments.operands[..] {
        [] if arguments.options().next().is_none() => return Ok(writeln!(out, "{USAGE}")?),
        [criteria, path] if arguments.has('g') => (criteria.to_string_lossy(), path),
        _ => ("".into(), &arguments.exactly::<1>()?[0]),
    };
    let sort = |key| {
        SortKey::from_str(key, true)
            .map_err(|_| Error::usage(format_args!("-s cannot sort by '{key}'")))
    };
    let request = Request {
        regions: arguments.has('r'),
        filter: arguments.path('f').filter(|path| !path.as_os_str().is_empty()),
        counters: arguments.number('c')?.unwrap_or(0),
        mangled: arguments.has('m'),
        sort: arguments.value('s').map(sort).transpose()?.unwrap_or_default(),
        generate: arguments.has('g').then_some(&criteria),
        output: None,
        format: Format::Text,
    };
    request.run(open_report(path)?, out)
}
