//! The layouts of `-s`.

use std::io::Write;

use cuber::{MetricChoice, ValuesRef};

use super::blanks::Blanks;
use crate::dump::{Dump, Items, Quantity, Series};
use crate::output::number::push_integer;
use crate::output::value::push_legacy;
use crate::output::{printable, without_formula};
use crate::{Output, Result};

const PLOT_SETTINGS: &str = "

# ===================== CONFIGURE GNUPLOT ===================\x20
set logscal x ; set logscal y ; set grid ; set xrange [16:1000000] ; set terminal png size \"600,400\"

 set style line 1 lt 1 lc rgb '#0072bd' lw 2 ps 2 # blue
set style line 2 lt 1 lc rgb '#d95319' lw 2 ps 2 # orange
 set style line 3 lt 1 lc rgb '#a2142f' lw 2 ps 2 # red
 set style line 4 lt 1 lc rgb '#7e2f8e' lw 2 ps 2 # purple
 set style line 5 lt 1 lc rgb '#77ac30' lw 2 ps 2 # green
 set key  tmargin
";
const CURVES_PER_PLOT: usize = 5;
const DATA_BANNER: &str = " ===================== DATA =================== ";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Human,
    Csv,
    Csv2,
    Gnuplot,
    Gnuplot2,
}

struct Printer<'a> {
    dump: &'a Dump<'a>,
    blanks: &'a Blanks<'a>,
    is_flat: bool,
    names_locations: bool,
    out: &'a mut Output,
}

/// Each metric has one column for each of `quantities`.
pub(super) fn print(
    dump: &Dump<'_>,
    metrics: &[MetricChoice],
    quantities: &[Quantity],
    layout: Layout,
    names_locations: bool,
    out: &mut Output,
) -> Result<()> {
    let series_of = |&metric: &MetricChoice| {
        quantities.iter().map(move |&quantity| Series { metric, quantity })
    };
    let series: Vec<_> = metrics.iter().flat_map(series_of).collect();
    let mut by_metric = series.chunks(quantities.len());
    let is_flat = matches!(dump.items, Items::Regions(_));
    let blanks = &Blanks::new(dump, metrics, !names_locations && layout != Layout::Csv2);
    let mut printer = Printer { dump, blanks, is_flat, names_locations, out };
    match layout {
        Layout::Csv2 => printer.csv2(&series),
        Layout::Csv => by_metric.try_for_each(|series| printer.csv(series)),
        Layout::Gnuplot => {
            let flat_banner = " ===================== FLAT PROFILE  =================== ";
            writeln!(printer.out, "\n\n#{}", if is_flat { flat_banner } else { DATA_BANNER })?;
            by_metric.try_for_each(|series| printer.gnuplot(series))
        }
        Layout::Gnuplot2 if !is_flat => printer.plot_script(&series),
        Layout::Human | Layout::Gnuplot2 => {
            let flat_banner = " =============== FLAT PROFILE ============= ";
            writeln!(printer.out, "\n\n{}", if is_flat { flat_banner } else { DATA_BANNER })?;
            by_metric.try_for_each(|series| printer.human(series))
        }
    }
}

/// The values of one item and series, or the text that stands for each.
struct Row<'a> {
    values: ValuesRef<'a>,
    blank: Option<&'a [u8]>,
}

impl Row<'_> {
    #[inline]
    fn push(&self, out: &mut Vec<u8>, column: usize) {
        match self.blank {
            Some(text) => out.extend_from_slice(text),
            None => push_legacy(out, &self.values.get(column)),
        }
    }
}

impl<'a> Printer<'a> {
    fn stream(
        &mut self,
        series: &[Series],
        mut emit: impl FnMut(&mut Self, usize, &[Row<'_>]) -> Result<()>,
    ) -> Result<()> {
        let blanks = self.blanks;
        self.dump.stream(series, |at, rows| {
            let row = |(&values, &series)| Row { values, blank: blanks.text(at, series) };
            emit(self, at, &rows.iter().zip(series).map(row).collect::<Vec<_>>())
        })
    }

    fn metric_name(&self, series: &Series) -> &'a str {
        &self.dump.report.definitions().metric(series.metric.0).name
    }

    fn caption(&self, at: usize) -> String {
        format!("{}(id={})", self.dump.items.name(self.dump.report, at), self.dump.items.number(at))
    }

    fn title(&mut self, prefix: &str, series: &Series) -> Result<()> {
        let name = printable(self.metric_name(series));
        Ok(writeln!(self.out, "{prefix}Print out the data of the metric {name}\n")?)
    }

    /// One line for each place: the item's id, the location's, and the values.
    fn lines(&mut self, at: usize, rows: &[Row<'_>], separator: u8) -> Result<()> {
        let mut id = itoa::Buffer::new();
        let id = id.format(self.dump.items.number(at)).as_bytes();
        for (location, column) in self.dump.places() {
            let line = &mut self.out.buffer;
            line.extend_from_slice(id);
            if let Some(location) = location {
                line.push(separator);
                push_integer(line, location.get());
            }
            for row in rows {
                line.push(separator);
                row.push(line, column);
            }
            line.push(b'\n');
            self.out.spill()?;
        }
        Ok(())
    }

    fn csv2(&mut self, series: &[Series]) -> Result<()> {
        let thread = if self.dump.locations.is_some() { ", Thread ID" } else { "" };
        write!(self.out, "{} ID{thread}", if self.is_flat { "Region" } else { "Cnode" })?;
        for series in series {
            let is_second = series.quantity == Quantity::Subroutines;
            let name = if is_second { "Subroutines" } else { self.metric_name(series) };
            write!(self.out, ",{}", without_formula(name))?;
        }
        writeln!(self.out)?;
        self.stream(series, |printer, at, rows| printer.lines(at, rows, b','))
    }

    fn csv(&mut self, series: &[Series]) -> Result<()> {
        self.stream(series, |printer, at, rows| {
            printer.out.write_all(b"\n\n")?;
            printer.lines(at, rows, b',')
        })?;
        Ok(writeln!(self.out)?)
    }

    fn gnuplot(&mut self, series: &[Series]) -> Result<()> {
        self.title("# ", &series[0])?;
        let suffix = if self.is_flat { "   Subroutines " } else { "" };
        self.stream(series, |printer, at, rows| {
            let caption = printer.caption(at);
            writeln!(printer.out, "\n#{}{suffix}", printable(&caption))?;
            printer.lines(at, rows, b'\t')
        })?;
        Ok(writeln!(self.out)?)
    }

    fn plot_script(&mut self, series: &[Series]) -> Result<()> {
        writeln!(self.out, "{PLOT_SETTINGS}\n\n#{DATA_BANNER}")?;
        let mut curve = 0;
        for series in series.chunks(1) {
            self.title("# ", &series[0])?;
            self.stream(series, |printer, at, rows| {
                // Inside double quotes gnuplot runs what stands between backquotes.
                let caption = printable(&printer.caption(at)).replace('\\', "\\\\");
                let caption = caption.replace('"', "\\042").replace('`', "\\140");
                for (location, column) in printer.dump.places() {
                    let (plot, style) = (curve / CURVES_PER_PLOT, curve % CURVES_PER_PLOT + 1);
                    if style == 1 {
                        let last = curve + CURVES_PER_PLOT - 1;
                        write!(printer.out, "\n\n;set output \"{plot}.png\" ; plot for ")?;
                        write!(
                            printer.out,
                            "[IDX={curve}:{last}] \"result.dat\" i IDX ls (IDX%5)+1 "
                        )?;
                    }
                    let is_indented = style == 1 && printer.names_locations && location.is_some();
                    write!(printer.out, "{} , ", if is_indented { " " } else { "" })?;
                    rows[0].push(&mut printer.out.buffer, column);
                    write!(printer.out, " t \"{caption}\" ls {style}")?;
                    curve += 1;
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn human(&mut self, series: &[Series]) -> Result<()> {
        let definitions = self.dump.report.definitions();
        let captions = (0..self.dump.items.len()).map(|at| self.caption(at).len());
        let margin = captions.max().unwrap_or(0) + 1;
        self.title("", &series[0])?;
        self.out.push_left("", margin);
        let gap = if self.is_flat { 22 } else { 13 };
        for (location, _) in self.dump.places() {
            match location {
                Some(id) => write!(self.out, "{}{:gap$}", definitions.location(id).name, "")?,
                None => write!(self.out, "All threads")?,
            }
        }
        writeln!(self.out, "\n{:-<79}", "")?;
        self.stream(series, |printer, at, rows| {
            for (caption, row) in
                [printer.caption(at).as_str(), "   Subroutines "].into_iter().zip(rows)
            {
                printer.out.push_left(caption, margin);
                for (location, column) in printer.dump.places() {
                    let start = printer.out.buffer.len();
                    row.push(&mut printer.out.buffer, column);
                    if let Some(id) = location {
                        printer.out.pad_from(start, definitions.location(id).name.len() + 12);
                        // A value that fills its column must not run into the next.
                        if printer.out.buffer.last() != Some(&b' ')
                            && row.values.value_type().is_scalar()
                        {
                            printer.out.buffer.push(b' ');
                        }
                    }
                    printer.out.spill()?;
                }
                writeln!(printer.out)?;
            }
            Ok(())
        })
    }
}
