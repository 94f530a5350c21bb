//! What people type: CubePL, remapping specs and filter files.

use std::sync::{Arc, LazyLock};

use cube_analysis::score::{Filter, Score};
use cube_analysis::{Remap, Spec, remap};
use cuber::MetricKind::{Postderived, PrederivedExclusive, PrederivedInclusive};
use cuber::{Metric, Report, Result};

use crate::reports::{open, read};
use crate::seeds;

static SAMPLE: LazyLock<Vec<u8>> = LazyLock::new(|| seeds::sample(false));
static REPORT: LazyLock<Arc<Report>> =
    LazyLock::new(|| open(seeds::ornate()).expect("a seed opens").into());

/// An expression and, after a line with `@`, its init.
pub(crate) fn cubepl(input: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(input);
    let (expression, init) = text.split_once("\n@\n").unwrap_or((&text, ""));
    for kind in [Postderived, PrederivedExclusive, PrederivedInclusive] {
        let (mut report, mut metric) =
            (open(SAMPLE.clone())?, Metric::derived("new", kind, expression));
        metric.formulas.init = init.to_owned();
        report.add_metric(metric, None)?;
        read(&report)?;
    }
    Ok(())
}

pub(crate) fn cubepl_seeds() -> Vec<Vec<u8>> {
    [
        "metric::time(i) / metric::visits(e, *) - |-2 ^ 3| * sqrt(log(random(9))) // note",
        "min(sgn(pos(1.5)), neg(ceil(floor(abs(exp(sin(cos(tan(atan(1)))))))))) + max(asin(1), acos(0))",
        "metric::fixed::time(e) + metric::call::time(1, i) + metric::call::mpi(${calculation::callpath::id}, e, 2, i)",
        r#"{ ${i} = 0; while (${i} < ${cube::#callpaths} and not(false)) { ${a}[${i}] = ${cube::callpath::calleeid}[${i}]; ${i} = ${i} + 1; }; return sizeof(a) + defined(time); }"#,
        r#"{ local(n); ${n} = ${cube::region::name}[${calculation::region::id}]; if (${n} =~ /^(s)[a-o]+(?!x)\1?/ xor lowercase(${n}) eq "main") { ${r} = 1; } elseif (uppercase(${n}) seq env("A\n") or 1 >= 2) { ${r} = 2; } else { ${r} = ${cube::location::rank}[${calculation::sysres::id}]; }; return ${r}; }"#,
        "${g}[1] + metric::ghost()\n@\n{ global(g); ${g}[1] = cube::metric::get::time(\"uom\"); cube::metric::prederived::ghost(e) << metric::time(e) >>; cube::metric::set::mpi(\"value\", \"VOID\"); return 0; }",
    ]
    .map(Vec::from)
    .into()
}

pub(crate) fn spec(input: &[u8]) -> Result<()> {
    let spec = Spec::read("input", input)?;
    let mut options = Remap::default();
    read(&remap(&REPORT, &spec, options)?)?;
    (options.store, options.scalasca_metrics) = (true, true);
    read(&remap(&REPORT, &spec, options)?)
}

pub(crate) fn spec_seeds() -> Vec<Vec<u8>> {
    let text = r#"<doc><mirrors><murl>file:///doc/</murl></mirrors></doc>
<metrics>
<metric type="INCLUSIVE"><disp_name>Time</disp_name><uniq_name>time</uniq_name><dtype>FLOAT</dtype>
<uom>sec</uom><url>@mirror@a.html#time</url><descr>All &amp; more</descr>
  <metric type="PREDERIVED_EXCLUSIVE" convertible="false"><uniq_name>comp</uniq_name><dtype>DOUBLE</dtype>
  <cubepl rowwise="false">${own}[${calculation::region::id}] * metric::time(e)</cubepl>
  <cubeplinit>{ global(own); if (1 < 2) { ${own}[1] = 1; }; return 0; }</cubeplinit>
  <cubeplaggr cubeplaggrtype="plus">max(arg1, arg2)</cubeplaggr></metric>
  <metric type="POSTDERIVED" viztype="GHOST"><uniq_name>rest</uniq_name><dtype>DOUBLE</dtype>
  <cubepl>metric::time() - metric::comp()</cubepl></metric>
  <metric><uniq_name>omp_idle_threads</uniq_name><dtype>DOUBLE</dtype></metric>
</metric>
<!-- counted -->
<metric><uniq_name>visits</uniq_name><dtype>UINT8</dtype></metric>
<metric><uniq_name>imbalance</uniq_name><dtype>DOUBLE</dtype></metric>
</metrics>"#;
    vec![text.into()]
}

pub(crate) fn filter(input: &[u8]) -> Result<()> {
    static SCORE: LazyLock<Score> =
        LazyLock::new(|| Score::new(REPORT.clone(), 0).expect("the seed counts visits"));
    SCORE.estimate(Some(&Filter::parse(&String::from_utf8_lossy(input))?));
    Ok(())
}

pub(crate) fn filter_seeds() -> Vec<Vec<u8>> {
    let text = r"# a comment
SCOREP_FILE_NAMES_BEGIN EXCLUDE *.c INCLUDE */src/?.[ch] SCOREP_FILE_NAMES_END
SCOREP_REGION_NAMES_BEGIN
  EXCLUDE * s[!a-c]*d [[:alpha:]]ain with\ blank\#
  INCLUDE MANGLED _Z* DEMANGLED solve
SCOREP_REGION_NAMES_END
";
    vec![text.into()]
}
