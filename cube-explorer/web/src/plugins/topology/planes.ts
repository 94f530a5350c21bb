import type { Size } from "../../api";
import type { Camera } from "../plotting/camera";
import type { Grid } from "../plotting/grid";
import { range } from "../plotting/scene";

export interface Lattice {
  columns: number;
  rows: number;
  planes: number;
}

const largestCell = 72;
/** Room for labels at the left, and for them and a title below. */
const [side, top, bottom] = [52, 28, 44];

/** Upright planes in rows, as large as they fit. */
export function sideBySide({ columns, rows, planes }: Lattice, size: Size, camera: Camera): Grid[] {
  const [gapX, gapY] = planes > 1 ? [10, 24] : [0, 0];
  const [width, height] = [size.width - side - 16, size.height - top - bottom];
  const fit = (perRow: number) => {
    const lines = Math.ceil(planes / perRow);
    const wide = (width - gapX * (perRow - 1)) / perRow / columns;
    const high = (height - gapY * (lines - 1)) / lines / rows;
    return { perRow, lines, wide, high, square: Math.min(wide, high, largestCell) };
  };
  const best = range(planes)
    .map((at) => fit(at + 1))
    .reduce((a, b) => (b.square >= a.square ? b : a));
  // Cells are square, unless that would leave a long grid as thin as a line.
  const [wide, high] = [best.wide, best.high].map((room) => {
    const length = Math.max(1e-3, camera.zoom * Math.min(room, Math.max(best.square, 32)));
    return length >= 6 ? Math.floor(length) : length;
  }) as [number, number];
  const [pitchX, pitchY] = [columns * wide + gapX, rows * high + gapY];
  const left = side + (width - best.perRow * pitchX + gapX) / 2 + camera.x;
  const first = top + (height - best.lines * pitchY + gapY) / 2 + camera.y;
  return range(planes).map((plane) => ({
    columns,
    rows,
    origin: [
      Math.round(left + (plane % best.perRow) * pitchX) + 0.5,
      Math.round(first + Math.floor(plane / best.perRow) * pitchY) + 0.5,
    ],
    across: [wide, 0],
    down: [0, high],
  }));
}

/** Planes seen from above at an angle, the first on top. At `spacing` 1 none hides another. */
export function stacked(
  { columns, rows, planes }: Lattice,
  size: Size,
  camera: Camera,
  spacing: number,
): Grid[] {
  // A few planes leave room to be seen from higher up.
  const tilt = Math.min(camera.tilt + (planes <= 3 ? 0.85 : 0.45), Math.PI / 2);
  const [turn, squash] = [camera.turn + 0.35, Math.sin(tilt)];
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  // A long plane is drawn at most three times as long as deep, or its cells could not be seen.
  const [wide, deep] = [Math.max(columns, rows / 3), Math.max(rows, columns / 3)];
  const width = Math.abs(wide * cos) + Math.abs(deep * sin);
  const height = squash * (Math.abs(wide * sin) + Math.abs(deep * cos));
  const thickest = squash * Math.min(Math.abs(wide / sin), Math.abs(deep / cos));
  const pitch = 1.12 * spacing * thickest;
  const fits = Math.min(
    (size.width - 1.4 * side) / width,
    (size.height - 2 * top) / (height + pitch * (planes - 1)),
  );
  const unit = camera.zoom * Math.max(1e-3, Math.min(fits, largestCell));
  const [x, y] = [(unit * wide) / columns, (unit * deep) / rows];
  const across = [x * cos, x * sin * squash] as const;
  const down = [-y * sin, y * cos * squash] as const;
  const corner = (at: 0 | 1) => (columns * across[at] + rows * down[at]) / 2;
  return range(planes).map((plane) => ({
    columns,
    rows,
    origin: [
      size.width / 2 + camera.x - corner(0),
      size.height / 2 + camera.y - corner(1) + unit * pitch * (plane - (planes - 1) / 2),
    ],
    across,
    down,
  }));
}
