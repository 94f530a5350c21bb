import type { Column } from "../../api";

/** In a narrow pane these give way, in this order. The difference is what a comparison is for. */
const dispensable: Column[] = [
  "inclusive",
  "other",
  "exclusive",
  "min",
  "mean",
  "max",
  "ratio",
  "imbalance",
  "difference",
];

/** The positions of the columns that are shown in so many pixels. */
export function fittingColumns(columns: Column[], widths: number[], room: number): number[] {
  let shown = [...columns.keys()];
  for (const column of dispensable) {
    const needed = shown.reduce((sum, at) => sum + widths[at]!, 0);
    if (needed <= room) break;
    shown = shown.filter((at) => columns[at] !== column);
  }
  return shown;
}
