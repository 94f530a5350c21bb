import type { ExcludedFile } from "../../api";

export type Verdict = "EXCLUDE" | "INCLUDE";

/** Adds rules at the end of a filter file's block, where they win, and drops those they overrule. */
export function withRules(
  text: string,
  block: "REGION" | "FILE",
  verdict: Verdict,
  patterns: string[],
): string {
  const [begin, end] = [`SCOREP_${block}_NAMES_BEGIN`, `SCOREP_${block}_NAMES_END`];
  let lines = text
    .trimEnd()
    .split(/\r?\n/)
    .filter((line, at) => line || at > 0);
  if (!lines.some((line) => line.trim() === end)) lines = [...lines, begin, end];
  const last = lines.findLastIndex((line) => line.trim() === end);
  const overruled = new Set(patterns.flatMap((name) => [`EXCLUDE ${name}`, `INCLUDE ${name}`]));
  // A keyword also governs the bare names on the lines after it, and then has to stay.
  const isAlone = (at: number) => /^\s*(EXCLUDE|INCLUDE|SCOREP_)/.test(lines[at + 1] ?? "");
  const first = lines.findLastIndex((line) => line.includes(begin));
  const kept = lines
    .slice(0, last)
    .filter((line, at) => !(at > first && overruled.has(line.trim()) && isAlone(at)));
  const added = patterns.map((name) => `  ${verdict} ${name}`);
  return [...kept, ...added, ...lines.slice(last), ""].join("\n");
}

/** Brings a region back. If its file is excluded, the file's other regions are excluded instead. */
export function withRegion(text: string, region: string, excludedFiles: ExcludedFile[]): string {
  let rules = text;
  for (const file of excludedFiles.filter(({ regions }) => regions.includes(region))) {
    const others = file.regions.filter((other) => other !== region);
    rules = withRules(rules, "FILE", "INCLUDE", [file.pattern]);
    rules = withRules(rules, "REGION", "EXCLUDE", others);
  }
  return withRules(rules, "REGION", "INCLUDE", [region]);
}
