//! Writes CUBE3: one XML document, with the exclusive values as text.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use cuber::escape_xml;
use cuber::{
    Definitions, Entity, Error, Flavour, Metric, MetricId, MetricKind, Parameter, Report, Result,
    Step, Value, ValueType, ValuesRef,
};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::cube3_system::write_system;
use crate::signed::{needs_sign, with_signs};

/// These describe the anchor of a `.cubex`.
const ANCHOR_ATTRIBUTES: [&str; 3] =
    ["Cube Version", "CubePL Version", "Cube anchor.xml syntax version"];

/// Writes a line of `<tag>text</tag>` for each pair.
pub(super) fn write_fields(out: &mut dyn Write, fields: &[(&str, &str)]) -> io::Result<()> {
    fields.iter().try_for_each(|(tag, text)| writeln!(out, "<{tag}>{}</{tag}>", escape_xml(text)))
}

/// A reader of CUBE3 would add up the values of a ratio, and take missing values for 0.
fn is_kept(report: &Report, id: MetricId) -> bool {
    let holds_sums = matches!(
        report.definitions().metric(id).kind,
        MetricKind::Exclusive | MetricKind::Inclusive
    );
    report.has_values(id) && (holds_sums || report.adds_up(id))
}

fn kept_metrics(report: &Report) -> impl Iterator<Item = MetricId> {
    report.definitions().metric_tree().preorder().filter(|&id| is_kept(report, id))
}

/// What [`save_as_cube3`] cannot keep of a report's values and members. Show these to the user.
pub fn cube3_losses(report: &Report) -> Vec<String> {
    let definitions = report.definitions();
    let named = |is_affected: &dyn Fn(&Metric) -> bool| {
        let metrics = kept_metrics(report).map(|id| definitions.metric(id));
        metrics.filter(|metric| is_affected(metric)).map(|metric| metric.name.as_str()).collect()
    };
    let left_out = definitions.metrics().filter(|&id| !is_kept(report, id));
    let left_out = left_out.map(|id| definitions.metric(id).name.as_str()).collect();
    let is_other_composite = |metric: &Metric| {
        !metric.value_type.is_scalar() && metric.value_type != ValueType::TauAtomic
    };
    let losses: [(_, Vec<&str>); 4] = [
        (
            "holds only the sums of the statistics in",
            named(&|it| it.value_type == ValueType::TauAtomic),
        ),
        ("holds only one number for each value of", named(&is_other_composite)),
        ("can only add up, so it leaves out", left_out),
        ("has no place for", report.extra_members().collect()),
    ];
    let real = losses.into_iter().filter(|(_, names)| !names.is_empty());
    real.map(|(loss, names)| format!("CUBE3 {loss} {}", names.join(", "))).collect()
}

/// Writes a report as CUBE3, with all digits. `path` may be a file that the report reads from.
///
/// Derived metrics become data, or are left out if they do not add up. Of the system tree, only the roots and the nodes that hold
/// processes stay. `progress` is told now and then what fraction is done.
pub fn save_as_cube3(
    report: &Arc<Report>,
    path: impl AsRef<Path>,
    gzip: bool,
    mut progress: impl FnMut(f64),
) -> Result<()> {
    let mut write = |out: &mut dyn Write| -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 18, out);
        write_definitions(report, &mut out)?;
        write_values(report, &mut out, &mut progress)?;
        Ok(out.flush()?)
    };
    let written: Result<()> = cubew::write_whole(path.as_ref(), |file| {
        if !gzip {
            return write(file);
        }
        let mut encoder = GzEncoder::new(file, Compression::default());
        write(&mut encoder)?;
        Ok(encoder.try_finish()?)
    });
    written.map_err(|error| error.in_file(path))
}

fn write_definitions(report: &Report, out: &mut dyn Write) -> Result<()> {
    let definitions = report.definitions();
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\n<cube version=\"3.0\">")?;
    for (key, value) in definitions.attributes(Entity::Report) {
        if !ANCHOR_ATTRIBUTES.contains(&key) {
            writeln!(out, "<attr key=\"{}\" value=\"{}\"/>", escape_xml(key), escape_xml(value))?;
        }
    }
    writeln!(out, "<doc>\n<mirrors>")?;
    definitions.mirrors().iter().try_for_each(|url| write_fields(out, &[("murl", url)]))?;
    writeln!(out, "</mirrors>\n</doc>\n<metrics>")?;
    let is_written = |step: &Step<MetricId>| {
        let (Step::Enter(id) | Step::Leave(id)) = *step;
        is_kept(report, id)
    };
    let mut numbers = 0..;
    for step in definitions.metric_tree().walk().filter(is_written) {
        let Step::Enter(id) = step else {
            writeln!(out, "</metric>")?;
            continue;
        };
        let metric = definitions.metric(id);
        let type_name = if !metric.value_type.is_scalar() {
            "FLOAT".into()
        } else if needs_sign(metric) {
            "INTEGER".into()
        } else {
            metric.type_name()
        };
        writeln!(out, "<metric id=\"{}\">", numbers.next().unwrap_or(0))?;
        write_fields(out, &[("disp_name", &metric.display_name), ("uniq_name", &metric.name)])?;
        write_fields(out, &[("dtype", &type_name), ("uom", &metric.unit)])?;
        if !metric.val.is_empty() {
            write_fields(out, &[("val", &metric.val)])?;
        }
        write_fields(out, &[("url", &metric.url), ("descr", &metric.description)])?;
    }
    writeln!(out, "</metrics>")?;
    if definitions.call_tree().hidden().is_empty() {
        write_program(definitions, out)?;
    } else {
        // The ids in the file have no gaps.
        let mut whole = definitions.clone();
        whole.unhide_cnodes();
        write_program(&whole, out)?;
    }
    write_system(definitions, out)
}

fn write_program(definitions: &Definitions, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "<program>")?;
    for id in definitions.regions() {
        let region = definitions.region(id);
        let module = escape_xml(region.module);
        let begin = region.begin_line;
        let end = region.end_line;
        writeln!(
            out,
            "<region id=\"{}\" mod=\"{module}\" begin=\"{begin}\" end=\"{end}\">",
            id.get()
        )?;
        // Scoring looks there for the paradigm of a region that states none.
        let has_room = region.description.is_empty() && region.paradigm != "unknown";
        let description = if has_room { region.paradigm } else { region.description };
        write_fields(out, &[("name", region.name), ("url", region.url), ("descr", description)])?;
        writeln!(out, "</region>")?;
    }
    for step in definitions.call_tree().walk() {
        let Step::Enter(id) = step else {
            writeln!(out, "</cnode>")?;
            continue;
        };
        let cnode = definitions.cnode(id);
        write!(out, "<cnode id=\"{}\"", id.get())?;
        if cnode.line != -1 {
            write!(out, " line=\"{}\"", cnode.line)?;
        }
        if !cnode.module.is_empty() {
            write!(out, " mod=\"{}\"", escape_xml(cnode.module))?;
        }
        writeln!(out, " calleeId=\"{}\">", cnode.callee.get())?;
        for (key, value) in definitions.parameters(id) {
            let (kind, value) = match value {
                Parameter::Number(number) => ("numeric", number.to_string()),
                Parameter::Text(text) => ("string", escape_xml(text).to_string()),
            };
            writeln!(
                out,
                "<parameter partype=\"{kind}\" parkey=\"{}\" parvalue=\"{value}\"/>",
                escape_xml(key)
            )?;
        }
    }
    writeln!(out, "</program>")
}

fn write_values(
    report: &Arc<Report>,
    out: &mut impl Write,
    progress: &mut impl FnMut(f64),
) -> Result<()> {
    let metrics: Vec<_> = kept_metrics(report).collect();
    let count = metrics.len() as f64;
    let signed = with_signs(report);
    writeln!(out, "<severity>")?;
    for (number, metric) in metrics.into_iter().enumerate() {
        progress(number as f64 / count);
        writeln!(out, "<matrix metricId=\"{number}\">")?;
        let signed = signed.as_ref().filter(|_| needs_sign(report.definitions().metric(metric)));
        signed.unwrap_or(report).for_each_row::<Error>(
            metric,
            Flavour::Exclusive,
            |cnode, row| {
                writeln!(out, "<row cnodeId=\"{}\">", cnode.get())?;
                write_row(row, out)?;
                Ok(writeln!(out, "</row>")?)
            },
        )?;
        writeln!(out, "</matrix>")?;
    }
    Ok(writeln!(out, "</severity>\n</cube>")?)
}

fn write_row(row: ValuesRef<'_>, out: &mut impl Write) -> io::Result<()> {
    let mut integer = itoa::Buffer::new();
    let mut float = ryu::Buffer::new();
    for value in row.iter() {
        let text = match value {
            Value::Int(number) => integer.format(number),
            Value::UInt(number) => integer.format(number),
            // The extreme that stands for "nothing measured" must stay that.
            Value::Min(number) | Value::Max(number) => float.format(number),
            // Means would not add up.
            Value::TauAtomic(statistics) => float.format(statistics.sum),
            _ => float.format(value.to_f64()),
        };
        out.write_all(text.trim_end_matches(".0").as_bytes())?;
        out.write_all(b"\n")?;
    }
    Ok(())
}
