import type { Span, TraceTarget } from "../../api";
import { clamp } from "../plotting/scene";
import { isHeading, type Picture } from "./draw";

const reach = 3;

function distanceTo(
  [x0, y0, x1, y1]: [number, number, number, number],
  x: number,
  y: number,
): number {
  const along = ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2);
  const part = clamp(along || 0, 0, 1);
  return Math.hypot(x - x0 - part * (x1 - x0), y - y0 - part * (y1 - y0));
}

/** The state, value or group that a row shows at `x`. */
export function cellAt(picture: Picture, slot: number, x: number): TraceTarget | null {
  const row = picture.frame.rows[slot];
  if (!row) return null;
  const columns = row.mix?.length ?? row.curve?.columns;
  const [column, runs] = [picture.columnAt(x, columns), row.states ?? []];
  const at = runs.findIndex((number, index) => index % 4 === 1 && number > column) - 1;
  const [start = Infinity, end = 0, value, flags = 0] = at < 0 ? [] : runs.slice(at, at + 4);
  // Up to four crowded columns are drawn as one, and the value may be in any of them.
  const block = column - (column % 4);
  const [first, last] =
    start <= column && flags & 1
      ? [Math.max(block, start), Math.min(block + 4, end) - 1]
      : [column, column];
  const range: Span = [picture.rangeOf(first, columns)[0], picture.rangeOf(last, columns)[1]];
  return { cell: { row: row.row, range, value } };
}

/** What is drawn at a point: an event, an arrow, or else what lies below them. */
export function targetAt(picture: Picture, { x, y }: { x: number; y: number }): TraceTarget | null {
  const { frame, rowHeight } = picture;
  const slot = Math.floor(y / rowHeight);
  const row = frame.rows[slot];
  const isAtTop = y - slot * rowHeight < 8 || !(row?.states ?? row?.mix);
  const event = row?.events.find(
    (column, at) => at % 3 === 0 && Math.abs(picture.xOfColumn(column) - x) <= reach + 1,
  );
  if (row && isAtTop && event !== undefined)
    return { event: { row: row.row, range: picture.rangeOf(event) } };
  // Where arrows crowd, they would leave no place to point at a state.
  const distances = frame.arrows.map((arrow) => distanceTo(picture.lineOf(arrow), x, y));
  const nearest = Math.min(...distances);
  const arrow = frame.arrows[distances.indexOf(nearest)];
  if (arrow && nearest <= (frame.arrowsLeftOut > 0 ? 1 : reach))
    return { link: { track: arrow[4], index: arrow[5] } };
  return row && !isHeading(row) ? cellAt(picture, slot, x) : null;
}
