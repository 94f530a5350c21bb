import type { Point, Surface, Value } from "../../api";
import { stroke } from "./paint";

type Vector = readonly [number, number];

/** A flat lattice of cells, which may be seen at an angle. */
export interface Grid {
  columns: number;
  rows: number;
  origin: Vector;
  /** The steps on screen from one column, and from one row, to the next. */
  across: Vector;
  down: Vector;
}

export function placeOf({ origin, across, down }: Grid, column: number, row: number): Vector {
  return [
    origin[0] + column * across[0] + row * down[0],
    origin[1] + column * across[1] + row * down[1],
  ];
}

export function cellPath(grid: Grid, column: number, row: number, columns = 1, rows = 1): string {
  const [right, bottom] = [column + columns, row + rows];
  const corners = [
    placeOf(grid, column, row),
    placeOf(grid, right, row),
    placeOf(grid, right, bottom),
    placeOf(grid, column, bottom),
  ];
  return `M${corners.join("L")}z`;
}

/** The cell under a point, as `column + columns * row`. */
export function cellAt(grid: Grid, point: Point): number | undefined {
  const { origin, across, down, columns, rows } = grid;
  const [x, y] = [point.x - origin[0], point.y - origin[1]];
  const area = across[0] * down[1] - across[1] * down[0];
  const column = Math.floor((x * down[1] - y * down[0]) / area);
  const row = Math.floor((y * across[0] - x * across[1]) / area);
  const isInside = column >= 0 && column < columns && row >= 0 && row < rows;
  return isInside ? column + columns * row : undefined;
}

/** Draws a line after every so many columns and rows, where that leaves room for the cells. */
export function drawRules(
  context: CanvasRenderingContext2D,
  grid: Grid,
  [columns, rows]: Vector,
  color: string,
  width: number,
): void {
  let path = "";
  if (columns * Math.hypot(...grid.across) >= 6 * width) {
    for (let at = columns; at < grid.columns; at += columns) {
      path += `M${placeOf(grid, at, 0)}L${placeOf(grid, at, grid.rows)}`;
    }
  }
  if (rows * Math.hypot(...grid.down) >= 6 * width) {
    for (let at = rows; at < grid.rows; at += rows) {
      path += `M${placeOf(grid, 0, at)}L${placeOf(grid, grid.columns, at)}`;
    }
  }
  stroke(context, path, color, width);
}

/** Cells that share a pixel or two show the largest of their values, so that no hot spot is lost. */
export function drawCells(
  context: CanvasRenderingContext2D,
  { token }: Surface,
  grid: Grid,
  valueAt: (column: number, row: number) => Value,
  colorOf: (value: Value) => string,
): void {
  const { columns, rows } = grid;
  const [width, height] = [Math.hypot(...grid.across), Math.hypot(...grid.down)];
  if (!(width > 0 && height > 0)) return;
  const [wide, high] = [Math.ceil(2 / width), Math.ceil(2 / height)];
  context.save();
  context.transform(...grid.across, ...grid.down, ...grid.origin);
  for (let top = 0; top < rows; top += high) {
    for (let left = 0; left < columns; left += wide) {
      let largest: Value = null;
      for (let row = top; row < Math.min(rows, top + high); row++) {
        for (let column = left; column < Math.min(columns, left + wide); column++) {
          const value = valueAt(column, row);
          if (largest === null || Math.abs(value ?? 0) > Math.abs(largest)) largest = value;
        }
      }
      context.fillStyle = colorOf(largest);
      // Each reaches a pixel under the next, or the background would show in the seams.
      const across = Math.min(wide + 1 / width, columns - left);
      context.fillRect(left, top, across, Math.min(high + 1 / height, rows - top));
    }
  }
  context.restore();
  drawRules(context, grid, [1, 1], token("border"), 1);
  stroke(context, cellPath(grid, 0, 0, columns, rows), token("border-strong"));
}
