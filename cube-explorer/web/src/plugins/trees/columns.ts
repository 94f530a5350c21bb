import { formatNumber, selection, shared, summary } from "../../api";
import type { Column, Part, Row, Rows, Sort, Tree, Value, View } from "../../api";

export type ExtraColumn = Exclude<Column, "value">;

export const columnKinds: Record<ExtraColumn, { title: string; help: string; sort?: Sort["by"] }> =
  {
    inclusive: { title: "Incl.", help: "Inclusive", sort: "inclusive" },
    exclusive: { title: "Excl.", help: "Exclusive", sort: "exclusive" },
    min: { title: "Min", help: "Minimum over threads or processes" },
    mean: { title: "Mean", help: "Mean over threads or processes" },
    max: { title: "Max", help: "Maximum over threads or processes" },
    imbalance: { title: "Imbal.", help: "Imbalance (max / mean)" },
    other: { title: "Incl. B", help: "Inclusive in run B" },
    difference: { title: "A − B", help: "Difference (A − B)", sort: "difference" },
    ratio: { title: "A / B", help: "Ratio (A / B)" },
    average: { title: "Avg.", help: "Average of the samples" },
    count: { title: "Count", help: "Number of samples" },
    sum: { title: "Sum", help: "Sum of the samples" },
    least: { title: "Least", help: "Least sample" },
    greatest: { title: "Greatest", help: "Greatest sample" },
    deviation: { title: "Dev.", help: "Standard deviation of the samples" },
    numerator: { title: "Numer.", help: "Numerator" },
    denominator: { title: "Denom.", help: "Denominator" },
    real: { title: "Real", help: "Real part" },
    imaginary: { title: "Imag.", help: "Imaginary part" },
  };

const perLocation: ExtraColumn[] = ["min", "mean", "max"];
export const spreadColumns: ExtraColumn[] = [...perLocation, "imbalance"];
const always: ExtraColumn[] = ["inclusive", "exclusive", ...spreadColumns];
const comparing: ExtraColumn[] = ["other", "difference", "ratio"];

/** The parts of the selected metric's values, if they are compound. */
export function selectedParts(): Part[] {
  return summary.value?.metrics[selection("metric").at(-1) ?? 0]?.parts ?? [];
}

/** The columns that each tree shows besides its value. */
export const chosenColumns = shared<Partial<Record<Tree, ExtraColumn[]>>>("columns", {});

export function availableColumns(view: View): ExtraColumn[] {
  return [...always, ...(view.other ? comparing : []), ...selectedParts()];
}

export function columnsOf(view: View, tree: Tree): ExtraColumn[] {
  return availableColumns(view).filter((column) => chosenColumns.value[tree]?.includes(column));
}

/** The text of a row's value, and then of each column. */
export function formatCells(row: Row, rows: Rows, tree: Tree, columns: ExtraColumn[]): string[] {
  const locations = summary.value?.locations ?? 1;
  // One location has only a small part of the scale, so its numbers need more decimals.
  const sized = (max: Value, isLocal: boolean) =>
    !max ? undefined : isLocal ? Math.min(max, (10 * max) / locations) : max;
  // Each root of the metrics has a scale of its own.
  const metricMax = rows.mode === "absolute" ? row.max : null;
  const unit = tree === "metric" ? row.unit : rows.footer.absoluteUnit;
  const absolute = (value: Value, column?: ExtraColumn) => {
    const isLocal = tree === "system" || perLocation.includes(column!);
    const among = sized(tree === "metric" ? metricMax : rows.footer.absoluteMax, isLocal);
    return formatNumber(value, { integer: row.isInteger && column !== "mean", unit, among });
  };
  const cell = (column: ExtraColumn, at: number) => {
    // Until the answer to a change of columns is here, the old numbers belong to other headings.
    if (row.columns.length !== columns.length) return "";
    const value = row.columns[at]!;
    if (column === "imbalance" || column === "ratio") return formatNumber(value, { among: 10 });
    // A part has a size of its own, unlike that of the scale.
    if (![...always, ...comparing].includes(column))
      return formatNumber(value, { integer: column === "count" });
    const text = absolute(value, column);
    return column === "difference" && value ? text.replace(/^\d/, "+$&") : text;
  };
  const percent = sized(100, tree === "system" && !rows.mode.startsWith("peer")) ?? 100;
  const value =
    rows.mode === "absolute" ? absolute(row.value) : formatNumber(row.value, { among: percent });
  return [value, ...columns.map(cell)];
}
