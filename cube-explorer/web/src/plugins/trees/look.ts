import { colorAt, colorInRange, colorRanges, setting } from "../../api";
import type { Mode, Row, Rows, Tree } from "../../api";

export const modeNames: Record<Mode, string> = {
  absolute: "Absolute",
  ownRoot: "Own root percent",
  metricRoot: "Metric root percent",
  metricSelection: "Metric selection percent",
  callRoot: "Call root percent",
  callSelection: "Call selection percent",
  systemRoot: "System root percent",
  systemSelection: "System selection percent",
  peer: "Peer percent",
  peerDistribution: "Peer distribution",
  external: "External percent",
};

export function rowColor(row: Row, rows: Rows, tree: Tree): string {
  const range = colorRanges.value[tree];
  return range ? colorInRange(row.value, range) : colorAt(row.colour, rows.scale.hasNegative);
}

/** Removes bracketed groups, however they nest, but for those that `keep` matches. */
function dropGroups(name: string, [open, close]: string, keep: RegExp): string {
  let [result, group, depth] = ["", "", 0];
  for (const letter of name) {
    if (letter === open) depth++;
    if (depth === 0) result += letter;
    else group += letter;
    if (letter === close && depth > 0 && --depth === 0) {
      if (keep.test(group)) result += group;
      group = "";
    }
  }
  return result + group;
}

/** Each shortens the names of regions; they are applied in this order. */
export const shortenings = {
  "Return types": (name: string) =>
    name.replace(/^(?:(?!\S*operator)[\w:*&]+ )+(?=[\w:~]+[(<])/, ""),
  "Template arguments": (name: string) => dropGroups(name, "<>", /^<unnamed>$/),
  // A group with "=" holds a call path's parameters, which tell it from its siblings.
  Arguments: (name: string) => dropGroups(name, "()", /=|^\(anonymous namespace\)$/),
  "Namespaces and classes": (name: string) => name.replace(/\b\w+::/g, ""),
  "Fortran modules": (name: string) => name.replace(/^__\w+?_MOD_|^\w+?_mp_/, ""),
};

export const droppedParts = setting<string[]>("droppedNameParts", []);

export function rowLabel(row: Row, tree: Tree): string {
  if (tree === "metric" || tree === "system" || droppedParts.value.length === 0) return row.label;
  const parts = Object.entries(shortenings).filter(([part]) => droppedParts.value.includes(part));
  return parts.reduce((name, [, shorten]) => shorten(name), row.label) || row.label;
}
