import { formatNumber, type Value } from "../../api";

export function percent(share: Value): string {
  if (share === null || !Number.isFinite(share)) return "-";
  return share > 0 && share < 1e-4 ? "< 0.01 %" : `${formatNumber(100 * share)} %`;
}

export const counted = (count: number, noun: string): string =>
  `${formatNumber(count, { integer: true })} ${noun}${count === 1 ? "" : "s"}`;

export const statisticNames = {
  max: "Maximum",
  q3: "Upper quartile",
  mean: "Mean",
  median: "Median",
  q1: "Lower quartile",
  min: "Minimum",
};

export type Statistic = keyof typeof statisticNames;

export const statistics = Object.keys(statisticNames) as Statistic[];

/** The options of a `Select`, from the label of each value. */
export const optionsOf = <T extends string>(labels: Partial<Record<T, string>>) =>
  (Object.entries(labels) as [T, string][]).map(([value, label]) => ({ value, label }));
