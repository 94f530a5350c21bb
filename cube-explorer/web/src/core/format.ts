import type { Compared, Scale, Value } from "../protocol";
import { setting } from "./settings";

export interface Precision {
  decimals: number;
  /** From ten to this power on, numbers get an exponent. */
  exponentAbove: number;
  /** Below ten to minus this power, numbers count as zero. */
  zeroBelow: number;
  /** Whether bytes and counts are shown as "1.50 MiB" and "1.50 M". */
  scaleUnits: boolean;
}

export interface NumberStyle {
  /** A whole number is printed without decimals. */
  integer?: boolean;
  /** Decides whether the number may be scaled; it is not printed. */
  unit?: string;
  /** Uses the precision of footers and tooltips, in place of the trees'. */
  detailed?: boolean;
  /** The size of the large numbers in its column. All that share it get the same decimals. */
  among?: number;
  /** How far apart the numbers beside it lie. It gets the digits that tell them apart. */
  spread?: number;
}

const usual = { exponentAbove: 7, zeroBelow: 12, scaleUnits: false };
export const treePrecision = setting<Precision>("precision.trees", { ...usual, decimals: 2 });
export const detailPrecision = setting<Precision>("precision.details", { ...usual, decimals: 3 });

const scales = new Map([
  ["bytes", { step: 1024, names: ["KiB", "MiB", "GiB", "TiB", "PiB"] }],
  ["occ", { step: 1000, names: ["k", "M", "G", "T", "P"] }],
  ["#", { step: 1000, names: ["k", "M", "G", "T", "P"] }],
]);

const formats = new Map<number, Intl.NumberFormat>();

function grouped(value: number, decimals: number): string {
  if (!formats.has(decimals)) {
    const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
    formats.set(decimals, new Intl.NumberFormat("en-US", digits));
  }
  return formats.get(decimals)!.format(value);
}

const mostExtraPlaces = 4;

/** Small numbers get more decimals: alone, as many digits as `decimals`; in a column, two more. */
function placesFor(size: number, decimals: number, among?: number): number {
  const digits = among ? decimals + 2 : Math.max(decimals, 1);
  const places = digits - 1 - Math.floor(Math.log10(among || size));
  // A column gives up one of its digits before it turns to exponents.
  return Math.max(
    decimals,
    among && places === decimals + mostExtraPlaces + 1 ? places - 1 : places,
  );
}

/** The further decimals that give three digits of `spread`, unless that is rounding noise. */
function placesApart(size: number, places: number, spread = 0): number {
  if (spread < 1e-9 * size || size < spread / 10) return 0;
  return Math.max(0, Math.min(2 - Math.floor(Math.log10(spread)) - places, mostExtraPlaces));
}

/** An undefined value is "-". A small one never reads as zero. */
export function formatNumber(value: number | null | undefined, style: NumberStyle = {}): string {
  if (value == null || Number.isNaN(value)) return "-";
  const precision = (style.detailed ? detailPrecision : treePrecision).value;
  const { decimals } = precision;
  const size = Math.abs(value);
  if (size === Infinity) return value > 0 ? "∞" : "-∞";
  if (size < 10 ** -precision.zeroBelow) {
    const places = placesFor(1, decimals, style.among);
    return grouped(0, style.integer ? 0 : places > decimals + mostExtraPlaces ? decimals : places);
  }

  const scale = precision.scaleUnits ? scales.get(style.unit ?? "") : undefined;
  if (scale && size >= scale.step) {
    const power = scale.names.filter((_, i) => size >= scale.step ** (i + 1)).length;
    return `${grouped(value / scale.step ** power, decimals)} ${scale.names[power - 1]}`;
  }
  if (style.integer && Number.isInteger(value) && size < 10 ** precision.exponentAbove)
    return grouped(value, 0);
  const places = placesFor(size, decimals, style.among);
  if (size >= 10 ** precision.exponentAbove || places > decimals + mostExtraPlaces) {
    const more = placesApart(size, decimals - Math.floor(Math.log10(size)), style.spread);
    return value.toExponential(decimals + more).replace("e+", "e");
  }
  if (size >= 0.5 * 10 ** -places)
    return grouped(value, places + placesApart(size, places, style.spread));
  return `${value > 0 ? "<" : ">-"}${grouped(10 ** -places, places)}`;
}

type Measure = Pick<Scale, "unit" | "isInteger" | "spread">;

/** A number on a scale from an answer, without its unit. */
export function formatOnScale(value: Value, { unit, isInteger, spread }: Measure): string {
  return formatNumber(value, { integer: isInteger, unit, spread, detailed: true });
}

/** A number on a scale from an answer, with its unit, for tooltips and summaries. */
export function formatValue(value: Value, scale: Measure): string {
  const text = formatOnScale(value, scale);
  return value === null || text.endsWith("iB") ? text : `${text} ${scale.unit}`.trim();
}

const singulars = { threads: "thread", processes: "process", streams: "stream" };

/** Such as `4 threads`. */
export function describeCount({ over, count }: Pick<Compared, "over" | "count">): string {
  return `${formatNumber(count, { integer: true })} ${count === 1 ? singulars[over] : over}`;
}

/** What a statistic ran over, and who has each extreme. */
export function describeCompared(compared: Compared): string {
  const { lowest, highest } = compared;
  const rule = compared.over === "processes" ? " A process's time is its longest thread's." : "";
  return `Over ${describeCount(compared)}. Lowest: ${lowest.label}. Highest: ${highest.label}.${rule}`;
}
