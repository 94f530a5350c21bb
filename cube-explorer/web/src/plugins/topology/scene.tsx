import { type Answer, formatValue, type RowId, type Surface, useAnswer, view } from "../../api";
import { drawAxisTitle, drawIndexAxis } from "../plotting/axes";
import type { Shading } from "../plotting/colors";
import { cellAt, cellPath, drawCells, drawRules, type Grid, placeOf } from "../plotting/grid";
import { label, markSelected } from "../plotting/paint";
import { clamp, type Scene } from "../plotting/scene";
import { percent } from "../plotting/text";
import {
  type Arrangement,
  coordinateOf,
  type Dimensions,
  extentOf,
  nameOf,
  unfold,
} from "./arrangement";

export type Cells = Answer<"topology"> & Arrangement;

function LocationName({ row }: { row: RowId }) {
  const { value, error, loading } = useAnswer("info", { view: view.value!, tree: "system", row });
  if (loading || !value) return <>{error ?? "…"}</>;
  const fields = new Map(value.fields);
  return (
    <>{[fields.get("Node"), fields.get("Process"), value.title].filter(Boolean).join(" / ")}</>
  );
}

/** `grids` places the planes whose positions on the third axis are `planes`. Items are cells. */
export function topologyScene(
  cells: Cells,
  dimensions: Dimensions,
  planes: number[],
  grids: Grid[],
  { colorOf }: Shading,
): Scene {
  const { axes, step, values, scale } = cells;
  const [columns, rows] = cells.size;
  const positionOf = (item: number) =>
    [
      item % columns,
      Math.floor(item / columns) % rows,
      Math.floor(item / (columns * rows)),
    ] as const;
  const itemOf = (x: number, y: number, z: number) => x + columns * (y + rows * z);
  const gridOf = new Map(planes.map((z, at) => [z, grids[at]!]));
  const outline = (item: number) => {
    const [x, y, z] = positionOf(item);
    return gridOf.has(z) ? cellPath(gridOf.get(z)!, x, y) : "";
  };
  const titleOf = (axis: number) => axes[axis]!.map((at) => nameOf(dimensions, at)).join(", ");
  const tickOf = (axis: number) => (position: number) =>
    unfold(dimensions, axes[axis]!, position * step[axis]!).join(",");
  /** The cells in one block of an axis's outermost dimension. */
  const blockOf = (axis: number) =>
    axes[axis]!.length > 1 ? extentOf(dimensions, axes[axis]!.slice(1)) / step[axis]! : Infinity;

  const drawLabels = (context: CanvasRenderingContext2D, surface: Surface) => {
    const color = surface.token("text-muted");
    const first = grids[0]!;
    const [x, y] = first.origin;
    if (planes.length === 1) {
      const area = { x, y, width: columns * first.across[0], height: rows * first.down[1] };
      drawIndexAxis(context, surface, "left", area, rows, tickOf(1), blockOf(1));
      drawIndexAxis(context, surface, "bottom", area, columns, tickOf(0), blockOf(0));
      drawAxisTitle(context, surface, area, titleOf(0));
      return label(context, titleOf(1), [x - 16, y - 12], { color });
    }
    const isUpright = first.across[1] === 0 && first.down[0] === 0;
    let last = [-Infinity, -Infinity];
    grids.forEach((grid, at) => {
      const corners = [0, columns].flatMap((x) => [0, rows].map((y) => placeOf(grid, x, y)));
      const [x, y] = corners.reduce((a, b) => (b[0] < a[0] ? b : a));
      if (Math.abs(x - last[0]!) < 24 && Math.abs(y - last[1]!) < 13) return;
      last = [x, y];
      const text = tickOf(2)(planes[at]!);
      if (isUpright) label(context, text, [x, y - 8], { color });
      else label(context, text, [x - 8, y], { color, align: "right" });
    });
    const key = ["Across", "Down", "Planes"].flatMap((name, axis) =>
      titleOf(axis) ? `${name}: ${titleOf(axis)}` : [],
    );
    label(context, key.join(" · "), [8, 12], { color, width: surface.width - 16 });
  };

  return {
    count: values.length,
    entry: cells.selected[0] ?? itemOf(0, 0, planes[0]!),
    outline,
    draw(context, surface) {
      const selected = new Map<number, string>();
      for (const item of cells.selected) {
        const z = positionOf(item)[2];
        selected.set(z, (selected.get(z) ?? "") + outline(item));
      }
      // Frames around all cells, as when the root is selected, would tell nothing.
      const marks = cells.selected.length < cells.rows.filter((row) => row !== null).length;
      for (const z of planes.toReversed()) {
        const grid = gridOf.get(z)!;
        drawCells(context, surface, grid, (x, y) => values[itemOf(x, y, z)] ?? null, colorOf);
        drawRules(context, grid, [blockOf(0), blockOf(1)], surface.token("bg"), 3);
        if (marks) markSelected(context, surface, selected.get(z) ?? "");
      }
      drawLabels(context, surface);
    },
    itemAt(point) {
      for (const [z, grid] of gridOf) {
        const cell = cellAt(grid, point);
        if (cell !== undefined) return cell + itemOf(0, 0, z);
      }
      return undefined;
    },
    neighbor(item, [across, down]) {
      const [x, y, z] = positionOf(item);
      const line = clamp(planes.indexOf(z) * rows + y + down, 0, planes.length * rows - 1);
      return itemOf(
        clamp(x + across, 0, columns - 1),
        line % rows,
        planes[Math.floor(line / rows)]!,
      );
    },
    describe(item) {
      const positions = positionOf(item).map((position, axis) => position * step[axis]!);
      const title = `(${coordinateOf(dimensions, cells, positions).join(", ")})`;
      const [row, value = null] = [cells.rows[item], values[item]];
      if (row == null) return { title, facts: [["Location", "none"]] };
      const isBlock = step.some((cellsInOne) => cellsInOne > 1);
      return {
        title: isBlock ? `${step.join(" × ")} cells from ${title}` : title,
        facts: [
          [isBlock ? "Mean" : "Value", formatValue(value, scale)],
          ["Of the largest", percent(value && value / scale.max)],
          [isBlock ? "First location" : "Location", <LocationName key={row} row={row} />],
        ],
      };
    },
  };
}
