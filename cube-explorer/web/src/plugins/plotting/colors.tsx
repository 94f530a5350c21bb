import { Checkbox, colorAt, type Scale, shared, type Value } from "../../api";

/** A colour scale as the legend shows it. */
export interface Shading {
  scale: Scale;
  /** The value at the left end, if it is not the scale's own. */
  min?: number;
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
