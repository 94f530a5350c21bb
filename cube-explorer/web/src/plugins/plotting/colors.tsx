import { Checkbox, colorAt, colorInRange, colorRanges, shared, view } from "../../api";
import type { Scale, Tree, Value } from "../../api";

/** A colour scale as the legend shows it. */
export interface Shading {
  scale: Scale;
  /** The value at the left end, if it is not the scale's own. */
  min?: number;
  /** The ends are those that the user gave. */
  isOwn?: boolean;
  colorOf: (value: Value) => string;
}

const stretched = shared("plots.stretched", false);

export function StretchOption() {
  return (
    <Checkbox
      label="Colour from minimum"
      value={stretched.value}
      onChange={(value) => (stretched.value = value)}
    />
  );
}

/** The user's own range of a tree. Plots are absolute, so a range of percentages is not theirs. */
export function ownShading(tree: Tree, scale: Scale): Shading | undefined {
  const range = colorRanges.value[tree];
  if (!range || (view.value?.[tree]?.mode ?? "absolute") !== "absolute") return undefined;
  const [min, max] = range;
  return {
    scale: { ...scale, max, hasNegative: false, spread: max - min },
    min,
    isOwn: true,
    colorOf: (value) => colorInRange(value, range),
  };
}

/** Colours run from zero, or at the user's wish from the smallest value, which shows small differences. */
export function shadingOf(scale: Scale, values: readonly Value[]): Shading {
  const least = values.reduce<number>((low, value) => Math.min(low, value ?? low), scale.max);
  const min = stretched.value && !scale.hasNegative && least < scale.max ? least : undefined;
  const colorOf = (value: Value) =>
    min === undefined || value === null
      ? colorAt(value && value / scale.max, scale.hasNegative)
      : colorAt((value - min) / (scale.max - min), false, false);
  return { scale, min, colorOf };
}
