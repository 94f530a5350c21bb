import { computed } from "@preact/signals";
import type { Scale, Tree, Value } from "../protocol";
import { type ColorMap, colorMaps, type ColorStop } from "./registry";
import { setting } from "./settings";
import { shared } from "./state";
import { theme } from "./theme";

/** How a value's share of the scale becomes a position on the map. */
export const curves = {
  Linear: (x: number) => x,
  "Quadratic, spreads low values": (x: number) => 1 - (1 - x) ** 2,
  "Quadratic, spreads high values": (x: number) => x ** 2,
  "Exponential, spreads low values": (x: number) => Math.log1p(99 * x) / Math.log(100),
  "Exponential, spreads high values": (x: number) => (100 ** x - 1) / 99,
};

export const colorSettings = setting("colors", {
  map: "",
  divergingMap: "",
  curve: "Linear" as keyof typeof curves,
  /** A percentage of the scale, below which values are coloured as zero. */
  blankBelow: 0,
});

/** By the name of a map, where the user has moved its anchors. */
export const movedAnchors = setting<Record<string, number[]>>("colorAnchors", {});

/** The user's own ends of each tree's colour scale. */
export const colorRanges = shared<Partial<Record<Tree, [number, number]>>>("colorRanges", {});

const fallback: ColorMap = {
  name: "Grey",
  stops: [
    [0, "#dddddd"],
    [1, "#555555"],
  ],
};
const shades = 256;

export function chosenMap(diverging: boolean): ColorMap {
  const name = colorSettings.value[diverging ? "divergingMap" : "map"];
  const maps = colorMaps.value.filter((map) => Boolean(map.diverging) === diverging);
  return maps.find((map) => map.name === name) ?? maps[0] ?? fallback;
}

/** The places on a map that can be moved: its inner stops or, if it has many, its quarters. */
export function anchorsOf({ stops }: ColorMap): number[] {
  return stops.length <= 7 ? stops.slice(1, -1).map(([at]) => at) : [0.25, 0.5, 0.75];
}

/** The place on a map whose colour the user has moved to `at`. */
function unmoved(map: ColorMap, at: number): number {
  const [from, to] = [anchorsOf(map), movedAnchors.value[map.name]];
  if (to?.length !== from.length) return at;
  const next = [...to, Infinity].findIndex((anchor) => anchor > at);
  const [low, high] = [to[next - 1] ?? 0, to[next] ?? 1];
  const [start, end] = [from[next - 1] ?? 0, from[next] ?? 1];
  return high > low ? start + ((end - start) * (at - low)) / (high - low) : end;
}

function blend(stops: readonly ColorStop[], at: number): string {
  const low = stops.findLast(([position]) => position <= at) ?? stops[0]!;
  const high = stops.find(([position]) => position > at) ?? low;
  const share = high === low ? 0 : (at - low[0]) / (high[0] - low[0]);
  const channels = [1, 3, 5].map((start) => {
    const [from, to] = [low, high].map(([, hex]) => parseInt(hex.slice(start, start + 2), 16));
    return Math.round(from! + share * (to! - from!))
      .toString(16)
      .padStart(2, "0");
  });
  return `#${channels.join("")}`;
}

const [plain, signed] = [false, true].map((diverging) =>
  computed(() => {
    const map = chosenMap(diverging);
    const stops = (theme.value === "dark" && map.darkStops) || map.stops;
    return Array.from({ length: shades }, (_, shade) =>
      blend(stops, unmoved(map, shade / (shades - 1))),
    );
  }),
);

/**
 * The colour, as "#rrggbb", of a position from 0 to 1, or from -1 to 1 if `diverging`. Zero has the
 * background's colour, unless `zeroIsBlank` is false; null and what is out of range are grey.
 */
export function colorAt(position: Value, diverging = false, zeroIsBlank = true): string {
  const isDark = theme.value === "dark";
  const size = Math.abs(position ?? Infinity);
  if (position === null || !(size <= 1 + 1e-9)) return isDark ? "#3a3f49" : "#d3d6dc";
  const { curve, blankBelow } = colorSettings.value;
  if (zeroIsBlank && 100 * size <= blankBelow) return isDark ? "#16181d" : "#ffffff";
  const bent = curves[curve](Math.min(size, 1));
  const at = diverging ? 0.5 + (Math.sign(position) * bent) / 2 : bent;
  return (diverging ? signed : plain)!.value[Math.round(at * (shades - 1))]!;
}

/** The colour of a value on a scale from an answer. */
export function colorOf(value: Value, scale: Scale): string {
  return colorAt(value && value / scale.max, scale.hasNegative);
}

/** The colour of a value between the user's own ends. */
export function colorInRange(value: Value, [low, high]: readonly [number, number]): string {
  if (!value) return colorAt(value);
  const position = (Math.abs(value) - low) / (high - low);
  return colorAt(position < 0 ? null : position, false, false);
}

/** Black or white, whichever reads better on a "#rrggbb" background. */
export function textColorOn(background: string): string {
  const [r, g, b] = [1, 3, 5].map((start) => parseInt(background.slice(start, start + 2), 16));
  return 0.299 * r! + 0.587 * g! + 0.114 * b! > 140 ? "#14171c" : "#ffffff";
}
