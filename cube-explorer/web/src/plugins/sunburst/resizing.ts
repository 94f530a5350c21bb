import type { Arc, RowId } from "../../api";
import { clamp } from "../plotting/scene";

/** By row, how many times its share of the locations an arc weighs against its siblings. */
export type Weights = Partial<Record<RowId, number>>;

const middleOf = (arc: Arc) => arc.start + arc.width / 2;
const whole = { start: 0, width: 1 };

/** The index of each arc's parent, or -1. Arcs come ring by ring, clockwise. */
function parentsOf(arcs: readonly Arc[]): number[] {
  let parent = 0;
  return arcs.map((arc) => {
    if (arc.depth === arcs[0]!.depth) return -1;
    const isPassed = ({ depth, start, width }: Arc) =>
      depth < arc.depth - 1 || start + width < middleOf(arc);
    while (isPassed(arcs[parent]!)) parent++;
    return parent;
  });
}

/** Shares out each arc's angle among its children by their weights. */
export function resized(arcs: readonly Arc[], weights: Weights): Arc[] {
  const parents = parentsOf(arcs);
  const gains = new Map<number, number>();
  const gainedBefore = arcs.map(({ row, width }, at) => {
    const before = gains.get(parents[at]!) ?? 0;
    gains.set(parents[at]!, before + width * ((weights[row] ?? 1) - 1));
    return before;
  });
  const result: Arc[] = [];
  arcs.forEach((arc, at) => {
    const parent = parents[at]!;
    const [old, now] = [arcs[parent] ?? whole, result[parent] ?? whole];
    const scale = now.width / (old.width + gains.get(parent)!);
    const start = now.start + scale * (arc.start - old.start + gainedBefore[at]!);
    result.push({ ...arc, start, width: scale * arc.width * (weights[arc.row] ?? 1) });
  });
  return result;
}

export function widened(weights: Weights, { row }: Arc, factor: number): Weights {
  return { ...weights, [row]: clamp((weights[row] ?? 1) * factor, 1 / 16, 1024) };
}
