import { type Family, setting, theme, type TraceValue } from "../../api";
import { clamp } from "../plotting/scene";

/** The user's own colours, by name, so that they hold for other traces too. */
export const chosenColors = setting<[string, string][]>("timeline.colors", []);

/** The hues of each kind of code, as in the flame graph: from where, and how far. */
const hues: Partial<Record<Family, [number, number]>> = {
  processes: [2, 44],
  threads: [95, 70],
  accelerator: [290, 45],
  user: [188, 75],
};

/** Successive ids land far apart between 0 and 1. */
const scattered = (id: number, stride: number) => (0.3 + id * stride) % 1;

function hex(hue: number, saturation: number, lightness: number): string {
  const reach = saturation * Math.min(lightness, 1 - lightness);
  const channel = (shift: number) => {
    const sector = (shift + hue / 30) % 12;
    const level = lightness - reach * clamp(Math.min(sector - 3, 9 - sector), -1, 1);
    return Math.round(255 * level)
      .toString(16)
      .padStart(2, "0");
  };
  return `#${channel(0)}${channel(8)}${channel(4)}`;
}

/** Traces tend to ask for pure colours, which glare and hide their labels. */
function calmed(color: number[]): [number, number, number] {
  const [red = 0, green = 0, blue = 0] = color.map((level) => level / 255);
  const [low, high] = [Math.min(red, green, blue), Math.max(red, green, blue)];
  const angle = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
  return [
    ((angle * 180) / Math.PI + 360) % 360,
    0.55 * Math.sqrt(high - low),
    0.42 + 0.18 * (low + high),
  ];
}

function madeUp({ id, family }: TraceValue): [number, number, number] {
  const lightness = 0.54 + 0.2 * scattered(id, 0.414);
  if (family === "measurement") return [220, 0.08, lightness];
  const [first, range] = (family && hues[family]) ?? [70, 260];
  return [first + range * scattered(id, 0.618), first < 60 ? 0.72 : 0.48, lightness];
}

/** As "#rrggbb". */
export function colorOfValue(value: TraceValue): string {
  const chosen = chosenColors.value.find(([name]) => name === value.name);
  if (chosen) return chosen[1];
  // White is what traces give to the state that does not matter.
  if (value.color?.every((level) => level > 240))
    return theme.value === "dark" ? "#3d434f" : "#dde1e8";
  const [hue, saturation, lightness] = value.color ? calmed(value.color) : madeUp(value);
  return theme.value === "dark"
    ? hex(hue, 0.85 * saturation, lightness - 0.08)
    : hex(hue, saturation, lightness);
}

export function chooseColor(name: string, color: string): void {
  chosenColors.value = [...chosenColors.value.filter(([other]) => other !== name), [name, color]];
}

/** The red, green and blue of "#rrggbb". */
export const levelsOf = (color: string): number[] =>
  [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
