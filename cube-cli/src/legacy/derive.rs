//! `cube_remap2` and `cube_derive`.

use cube_analysis::{Remap, Spec};
use cuber::{Metric, MetricId, MetricKind, Report};

use super::reports::{open_all, open_as_stored, save};
use super::{Arguments, Tool};
use crate::commands::remap::find_spec;
use crate::{Error, Output, Result, error};

pub(super) const REMAP: Tool = Tool {
    options: "r:o:dsc",
    usage: "\
Usage: cube_remap2 [-r SPEC] [-o NAME] [-d] [-s] [-c] REPORT
  -r SPEC  the remapping spec (default: the one inside the report)
  -o NAME  write NAME.cubex (default: remap)
  -d       compute the derived metrics and store their values
  -s       add Scalasca's metrics: idle threads and load imbalance
  -c       keep the report's own metric tree, whatever -r says",
    run: |arguments, _| {
        let [name] = arguments.exactly()?;
        let report = &std::sync::Arc::new(open_as_stored(name)?);
        let spec = if arguments.has('c') {
            Spec::default()
        } else {
            find_spec(report, arguments.path('r'), "-r")?
        };
        let mut options = Remap::default();
        (options.store, options.scalasca_metrics) = (arguments.has('d'), arguments.has('s'));
        save(arguments, &cube_analysis::remap(report, &spec, options)?, "remap")
    },
};

pub(super) const DERIVE: Tool = Tool {
    options: "t:r:e:p:o:",
    usage: "\
Usage: cube_derive [-t KIND] [-r FLAVOUR] -e EXPRESSION [-p PARENT] [-o NAME] METRIC REPORT
  -e EXPRESSION  the CubePL expression of the new metric
  -t KIND        prederived or postderived (default: compute as prederived, and store)
  -r FLAVOUR     inclusive (default) or exclusive, unless the metric is postderived
  -p PARENT      the display name or unique name of the parent metric
  -o NAME        write NAME.cubex (default: derived)",
    run: derive,
};

fn derive(arguments: &Arguments, _: &mut Output) -> Result<()> {
    let expression = arguments.value('e').ok_or_else(|| Error::usage("-e is missing"))?;
    let flavours = [
        ("inclusive", MetricKind::PrederivedInclusive),
        ("exclusive", MetricKind::PrederivedExclusive),
    ];
    let prederived = arguments.keyword('r', &flavours)?;
    let kinds = [("prederived", prederived), ("postderived", MetricKind::Postderived)];
    let kind = arguments.keyword('t', &kinds)?;
    let [name, path] = arguments.exactly()?;
    let report = &open_all(std::slice::from_ref(path))?[0];
    let metric = Metric::derived(&name.to_string_lossy(), kind, expression);
    let parent = arguments.value('p').and_then(|name| find_parent(report, name));
    let derive =
        if arguments.has('t') { cube_analysis::derive } else { cube_analysis::derive_data };
    save(arguments, &derive(report, metric, parent)?, "derived")
}

/// Scripts pass any word, such as `root`, to ask for no parent.
fn find_parent(report: &Report, name: &str) -> Option<MetricId> {
    let definitions = report.definitions();
    let shown_so = definitions.metrics().find(|&id| definitions.metric(id).display_name == name);
    let parent = shown_so.or_else(|| definitions.find_metric(name));
    if parent.is_none() && name != "root" {
        error::warn(report.path(), format_args!("there is no metric '{name}' to be the parent"));
    }
    parent
}
