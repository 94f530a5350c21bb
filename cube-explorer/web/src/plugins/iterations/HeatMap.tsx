import { Await, formatValue, select, selection, type Size, type TabProps } from "../../api";
import { Toolbar, useAnswer } from "../../api";
import { drawIndexAxis } from "../plotting/axes";
import { ownShading, type Shading, shadingOf, StretchOption } from "../plotting/colors";
import { cellAt, cellPath, drawCells, type Grid } from "../plotting/grid";
import { label, markSelected, widthOf } from "../plotting/paint";
import { Plot } from "../plotting/Plot";
import { clamp, type Scene } from "../plotting/scene";
import { NoLocations, SubsetSelect } from "../plotting/subset";
import { counted } from "../plotting/text";
import { captionOf, axisHeight, columnTitle, drawIterationAxis, type Iterations } from "./columns";

/** So that each bin has about two pixels. */
const mostBins = 384;
const top = 28;

function heatScene(data: Iterations, { colorOf }: Shading, size: Size): Scene {
  const { bins, values, scale } = data;
  const [columns, rows] = [values.length, bins.length];
  const hasRoom = widthOf(bins.map((bin) => bin.label)) < size.width / 3;
  const labels = bins.map((bin) => (hasRoom ? bin.label : bin.ranks));
  const x = widthOf(labels) + 16;
  const height = Math.min(size.height - top - axisHeight, 40 * rows);
  const area = { x, y: top, width: size.width - x - 12, height };
  const grid: Grid = {
    columns,
    rows,
    origin: [area.x, area.y],
    across: [area.width / columns, 0],
    down: [0, area.height / rows],
  };
  const positionOf = (item: number) => [item % columns, Math.floor(item / columns)] as const;
  return {
    count: columns * rows,
    draw(context, surface) {
      drawCells(context, surface, grid, (column, row) => values[column]![row] ?? null, colorOf);
      drawIndexAxis(context, surface, "left", area, rows, (row) => labels[row]!);
      if (!hasRoom) label(context, "Rank", [8, top - 12], { color: surface.token("text-muted") });
      drawIterationAxis(context, surface, area, data);
      const selected = new Set(selection("system"));
      const frames = bins.map((bin, row) =>
        selected.has(bin.row) ? cellPath(grid, 0, row, columns) : "",
      );
      markSelected(context, surface, frames.join(""));
    },
    itemAt: (point) => cellAt(grid, point),
    outline: (item) => cellPath(grid, ...positionOf(item)),
    neighbor(item, [across, down]) {
      const [column, row] = positionOf(item);
      return clamp(column + across, 0, columns - 1) + columns * clamp(row + down, 0, rows - 1);
    },
    describe(item) {
      const [column, row] = positionOf(item);
      const { label, count } = bins[row]!;
      return {
        title: columnTitle(data, column),
        facts: [
          [count > 1 ? "Mean" : "Value", formatValue(values[column]![row] ?? null, scale)],
          [count > 1 ? `${counted(count, "location")} from` : "Location", label],
        ],
      };
    },
  };
}

export function HeatMap({ view }: TabProps) {
  const answer = useAnswer("iterations", { view, bins: mostBins });
  const plot = (data: Iterations) => {
    if (data.bins.length === 0) return <NoLocations />;
    const shading = ownShading("system", data.scale) ?? shadingOf(data.scale, data.values.flat());
    const binOf = (item: number) => data.bins[Math.floor(item / data.values.length)]!;
    return (
      <Plot
        name="Heat map"
        hint="Click to select a location."
        caption={captionOf(data)}
        shading={shading}
        layout={(size) => heatScene(data, shading, size)}
        onPick={(item, toggle) => select("system", [binOf(item).row], toggle)}
      />
    );
  };
  return (
    <>
      <Toolbar>
        <SubsetSelect view={view} />
        <StretchOption />
      </Toolbar>
      <Await value={answer}>{plot}</Await>
    </>
  );
}
