import type { ComponentChildren } from "preact";
import { colorAt } from "../core/colors";
import { formatOnScale, formatValue } from "../core/format";
import type { Scale, Value } from "../protocol";

interface LegendProps {
  scale: Scale;
  /** The value at the left end, if it is not the scale's own. */
  min?: number;
  /** A value to point at. */
  marker?: Value;
  /** Stands between the two ends' numbers. */
  children?: ComponentChildren;
}

export function ColorBar({ diverging, at }: { diverging: boolean; at?: number }) {
  const colors = Array.from({ length: 33 }, (_, step) =>
    colorAt(diverging ? step / 16 - 1 : step / 32, diverging, false),
  );
  return (
    <div class="color-bar" style={{ background: `linear-gradient(90deg, ${colors.join()})` }}>
      {at !== undefined && at >= 0 && at <= 1.001 && <i style={{ left: `${100 * at}%` }} />}
    </div>
  );
}

/** The colour scale at the foot of a pane. */
export function Legend({ scale, min, marker, children }: LegendProps) {
  const low = min ?? (scale.hasNegative ? -scale.max : 0);
  const at = marker == null ? undefined : (marker - low) / (scale.max - low);
  return (
    <div class="legend">
      <div class="legend-numbers">
        <span>{low === 0 ? 0 : formatOnScale(low, scale)}</span>
        <span class="clip">{children}</span>
        <span>{formatValue(scale.max, scale)}</span>
      </div>
      <ColorBar diverging={scale.hasNegative} at={at} />
    </div>
  );
}
