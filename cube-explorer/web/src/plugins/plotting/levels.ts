import { type Direction, found } from "./scene";

/** A part of one level of a tree, in fractions of the whole. Each level's come from left to right. */
export interface Span {
  depth: number;
  start: number;
  width: number;
}

export function spanAt(spans: readonly Span[], depth: number, at: number): number | undefined {
  return found(
    spans.findIndex(
      (span) => span.depth === depth && at >= span.start && at < span.start + span.width,
    ),
  );
}

/** Across leads along the level, and down to the first span of the next level that overlaps. */
export function spanBeside(
  spans: readonly Span[],
  item: number,
  [across, down]: Direction,
): number | undefined {
  const { depth, start, width } = spans[item]!;
  const isThere = (span: Span, index: number) => {
    if (span.depth !== depth + down) return false;
    if (across !== 0) return Math.sign(index - item) === across;
    return Math.min(start + width, span.start + span.width) - Math.max(start, span.start) > 1e-12;
  };
  return found(across < 0 ? spans.findLastIndex(isThere) : spans.findIndex(isThere));
}
