//! Plots in SVG. Their labels are our own words and numbers, never a report's text.

use super::words;

const WIDTH: f64 = 700.0;
const LEFT: f64 = 48.0;
const RIGHT: f64 = WIDTH - 16.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 170.0;
const MOST_LABELS: usize = 12;

/// Those with the common kinds of colour blindness can tell these apart.
pub(crate) const COLORS: [&str; 6] =
    ["#3b7dd8", "#e69f00", "#cc79a7", "#1fa37c", "#56b4e9", "#d55e00"];
pub(crate) const LIGHT_GREY: &str = "#c9ced6";
pub(crate) const DARK_GREY: &str = "#6b7280";

/// One number for each label of a plot. NaN leaves a gap.
pub(crate) struct Series {
    pub(crate) name: &'static str,
    pub(crate) color: &'static str,
    pub(crate) values: Vec<f64>,
}

fn svg(height: f64, content: &str) -> String {
    format!(r#"<svg viewBox="0 0 {WIDTH} {height}" role="img">{content}</svg>"#)
}

fn rectangle([x, y, width, height]: [f64; 4], color: &str) -> String {
    format!(
        r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{color}"/>"#
    )
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{words}</text>"#)
}

fn legend(mut x: f64, y: f64, series: &[Series]) -> String {
    let entry = |it: &Series| {
        let entry =
            rectangle([x, y - 10.0, 11.0, 11.0], it.color) + &text(x + 15.0, y, "start", it.name);
        x += 30.0 + 6.6 * it.name.len() as f64;
        entry
    };
    series.iter().map(entry).collect()
}

/// One bar across the page, divided by the first number of each series.
pub(crate) fn divided_bar(series: &[Series]) -> String {
    let whole: f64 = series.iter().map(|it| it.values[0]).sum();
    let mut content = legend(0.0, 52.0, series);
    let mut x = 0.0;
    for it in series {
        let width = WIDTH * it.values[0] / whole;
        content += &rectangle([x, 4.0, width, 28.0], it.color);
        x += width;
    }
    svg(60.0, &content)
}

/// Equal slots from left to right, under a scale from 0 up.
struct Axes {
    slot_width: f64,
    step: f64,
    top: f64,
}

impl Axes {
    fn new(slots: usize, largest: f64) -> Self {
        let largest = if largest > 0.0 { largest } else { 1.0 };
        let power = 10_f64.powf((largest / 5.0).log10().floor());
        let steps = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * power);
        let step = steps.into_iter().find(|step| largest <= 6.0 * step).unwrap_or(largest);
        let top = step * (largest / step - 1e-9).ceil();
        Self { slot_width: (RIGHT - LEFT) / slots as f64, step, top }
    }

    fn x(&self, slot: usize) -> f64 {
        LEFT + (slot as f64 + 0.5) * self.slot_width
    }

    fn y(&self, value: f64) -> f64 {
        BOTTOM - (BOTTOM - TOP) * value / self.top
    }

    fn around(&self, plot: &str, labels: &[String], series: &[Series]) -> String {
        let mut content = legend(LEFT, BOTTOM + 40.0, series);
        for line in 0..=(self.top / self.step).round() as usize {
            let value = line as f64 * self.step;
            let digits = words::number(value);
            let shown = if digits.contains('.') { digits.trim_end_matches('0') } else { &digits };
            content += &rectangle([LEFT, self.y(value), RIGHT - LEFT, 0.6], LIGHT_GREY);
            content += &text(LEFT - 6.0, self.y(value) + 4.0, "end", shown.trim_end_matches('.'));
        }
        for (slot, label) in labels.iter().enumerate().step_by(labels.len().div_ceil(MOST_LABELS)) {
            content += &text(self.x(slot), BOTTOM + 16.0, "middle", label);
        }
        svg(BOTTOM + 48.0, &(content + plot))
    }
}

/// A column for each label, with the series on top of each other.
pub(crate) fn stacked_columns(labels: &[String], series: &[Series]) -> String {
    let height = |slot: usize| series.iter().map(|it| it.values[slot]).sum();
    let axes = Axes::new(labels.len(), (0..labels.len()).map(height).fold(0.0, f64::max));
    let width = (0.8 * axes.slot_width).min(70.0);
    let mut plot = String::new();
    for slot in 0..labels.len() {
        let mut below = 0.0;
        for it in series.iter().filter(|it| it.values[slot] > 0.0) {
            let top = axes.y(below + it.values[slot]);
            plot +=
                &rectangle([axes.x(slot) - width / 2.0, top, width, axes.y(below) - top], it.color);
            below += it.values[slot];
        }
    }
    axes.around(&plot, labels, series)
}

/// A line with dots for each series. `ranges` has the ends of a whisker for each label, or is empty.
pub(crate) fn lines(labels: &[String], series: &[Series], ranges: &[[f64; 2]]) -> String {
    let values = series.iter().flat_map(|it| &it.values).chain(ranges.as_flattened());
    let axes = Axes::new(labels.len(), values.copied().fold(0.0, f64::max));
    let mut plot = String::new();
    for (slot, &[low, high]) in ranges.iter().enumerate() {
        let height = axes.y(low) - axes.y(high);
        plot += &rectangle([axes.x(slot) - 1.0, axes.y(high), 2.0, height], DARK_GREY);
    }
    for Series { color, values, .. } in series.iter().rev() {
        let mut points = String::new();
        for (slot, &value) in values.iter().enumerate().filter(|(_, value)| value.is_finite()) {
            let x = axes.x(slot);
            let y = axes.y(value);
            points += &format!("{x:.1},{y:.1} ");
            plot += &format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" fill="{color}"/>"#);
        }
        plot += &format!(
            r#"<polyline points="{points}" fill="none" stroke="{color}" stroke-width="2"/>"#
        );
    }
    axes.around(&plot, labels, series)
}
