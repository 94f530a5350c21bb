import { formatNumber, shared } from "../../api";
import type { Column, Row, Rows, Sort, Tree, Value, View } from "../../api";

export type ExtraColumn = Exclude<Column, "value">;

export const columnKinds: Record<ExtraColumn, { title: string; help: string; sort?: Sort["by"] }> =
  {
    inclusive: { title: "Incl.", help: "Inclusive", sort: "inclusive" },
    exclusive: { title: "Excl.", help: "Exclusive", sort: "exclusive" },
    min: { title: "Min", help: "Minimum over locations" },
    mean: { title: "Mean", help: "Mean over locations" },
    max: { title: "Max", help: "Maximum over locations" },
    imbalance: { title: "Imbal.", help: "Imbalance (max / mean)" },
    other: { title: "B", help: "Value in run B" },
    difference: { title: "A − B", help: "Difference (A − B)", sort: "difference" },
    ratio: { title: "A / B", help: "Ratio (A / B)" },
  };

export const comparing: ExtraColumn[] = ["other", "difference", "ratio"];

/** The columns that each tree shows besides its value. */
export const chosenColumns = shared<Partial<Record<Tree, ExtraColumn[]>>>("columns", {});

export function availableColumns(view: View): ExtraColumn[] {
  const all = Object.keys(columnKinds) as ExtraColumn[];
  return all.filter((column) => view.other || !comparing.includes(column));
}

export function columnsOf(view: View, tree: Tree): ExtraColumn[] {
  return availableColumns(view).filter((column) => chosenColumns.value[tree]?.includes(column));
}

function formatColumn(value: Value, column: ExtraColumn, isInteger: boolean, unit: string): string {
  if (column === "imbalance" || column === "ratio") return formatNumber(value);
  const text = formatNumber(value, { integer: isInteger && column !== "mean", unit });
  return column === "difference" && value !== null && value > 0 ? `+${text}` : text;
}

/** The text of a row's value, and then of each column. */
export function formatCells(row: Row, rows: Rows, tree: Tree, columns: ExtraColumn[]): string[] {
  const unit = tree === "metric" ? row.unit : rows.footer.absoluteUnit;
  const style = rows.mode === "absolute" ? { integer: row.isInteger, unit } : {};
  // Until the answer to a change of columns is here, the old numbers belong to other headings.
  const isCurrent = row.columns.length === columns.length;
  return [
    formatNumber(row.value, style),
    ...columns.map((column, at) =>
      isCurrent ? formatColumn(row.columns[at]!, column, row.isInteger, unit) : "",
    ),
  ];
}
