import type { TopologySummary } from "../../api";

/** Which dimensions each of the three axes shows, outer first, and where the others are sliced. */
export interface Arrangement {
  axes: number[][];
  fixed: number[];
}

export type Dimensions = TopologySummary["dimensions"];

export const nameOf = (dimensions: Dimensions, at: number): string =>
  dimensions[at]!.name || `Dimension ${at}`;

export const extentOf = (dimensions: Dimensions, axis: number[]): number =>
  axis.reduce((product, at) => product * dimensions[at]!.size, 1);

/** Shows every cell: up to three dimensions get an axis each, and more are folded into one plane. */
export function firstArrangement(dimensions: Dimensions): Arrangement {
  const axes: [number[], number[], number[]] = [[], [], []];
  const used = [...dimensions.keys()].filter(
    (at) => dimensions.length <= 2 || dimensions[at]!.size > 1,
  );
  const largestFirst = used.toSorted((a, b) => dimensions[b]!.size - dimensions[a]!.size);
  if (used.length === 3) used.forEach((at, axis) => axes[axis]!.push(at));
  else {
    // A pane is taller than wide.
    for (const at of largestFirst) {
      const [across, down] = axes.map((axis) => extentOf(dimensions, axis));
      axes[across! < down! ? 0 : 1].push(at);
    }
  }
  return { axes: axes.map((axis) => axis.sort((a, b) => a - b)), fixed: dimensions.map(() => 0) };
}

/** Makes a dimension the innermost of an axis, or slices it if there is no such axis. */
export function moved({ axes, fixed }: Arrangement, dimension: number, to: number): Arrangement {
  const without = axes.map((axis) => axis.filter((at) => at !== dimension));
  without[to]?.push(dimension);
  return { axes: without, fixed };
}

/** The indices, outer first, that a position on an axis stands for. */
export function unfold(dimensions: Dimensions, axis: number[], position: number): number[] {
  return axis.map((at, nth) => {
    const inner = extentOf(dimensions, axis.slice(nth + 1));
    return Math.floor(position / inner) % dimensions[at]!.size;
  });
}

export function coordinateOf(
  dimensions: Dimensions,
  { axes, fixed }: Arrangement,
  positions: number[],
): number[] {
  const coordinate = [...fixed];
  axes.forEach((axis, nth) =>
    unfold(dimensions, axis, positions[nth]!).forEach(
      (index, at) => (coordinate[axis[at]!] = index),
    ),
  );
  return coordinate;
}
