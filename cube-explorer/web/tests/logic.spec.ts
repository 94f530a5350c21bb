/** The page's pure functions. No browser is started for these. */
import { expect, test } from "@playwright/test";
import { formatNumber, formatValue } from "../src/core/format";
import { spansOf } from "../src/plugins/callers/sandwich";
import { withRegion, withRules } from "../src/plugins/filter/rules";
import { groupsOf } from "../src/plugins/topology/grouping";
import { fittingColumns } from "../src/plugins/trees/fitting";
import { fingerprintOf, folderFor } from "../src/standalone/naming";

test("a number keeps the digits that matter, and a small one is not zero", () => {
  const plain = [1234.567, 0.00123, 1.5e7, 0, null, -Infinity].map((it) => formatNumber(it));
  expect(plain).toEqual(["1,234.57", "0.0012", "1.50e7", "0.00", "-", "-∞"]);
  expect(formatNumber(45, { integer: true })).toBe("45");
  expect(formatNumber(1e-5, { among: 100 })).toBe("<0.01");
  expect(formatNumber(100.0012, { spread: 0.002 })).toBe("100.00120");
  expect(formatValue(2, { unit: "sec", isInteger: false })).toBe("2.000 sec");
});

test("a rule goes last in its block, and replaces the one that it overrules", () => {
  const block = (...lines: string[]) =>
    ["SCOREP_REGION_NAMES_BEGIN", ...lines, "SCOREP_REGION_NAMES_END", ""].join("\n");
  expect(withRules("", "REGION", "EXCLUDE", ["f"])).toBe(block("  EXCLUDE f"));
  const typed = block("EXCLUDE f", "EXCLUDE g*").replaceAll("\n", "\r\n");
  expect(withRules(typed, "REGION", "INCLUDE", ["f"])).toBe(block("EXCLUDE g*", "  INCLUDE f"));
  // The keyword also governs `g`.
  expect(withRules(block("EXCLUDE f", "g"), "REGION", "INCLUDE", ["f"])).toBe(
    block("EXCLUDE f", "g", "  INCLUDE f"),
  );
});

test("a region comes back from an excluded file alone", () => {
  const excluded = withRules("", "FILE", "EXCLUDE", ["a.c"]);
  const rules = withRegion(excluded, "f", [{ pattern: "a.c", regions: ["f", "g"] }]);
  expect(rules.match(/(IN|EX)CLUDE .*/g)).toEqual(["INCLUDE a.c", "EXCLUDE g", "INCLUDE f"]);
});

test("callers share the width of the link before them", () => {
  const link = (depth: number, value: number) => ({ depth, value, row: 0, callRow: 0, label: "" });
  expect(spansOf([link(0, 6), link(1, 3), link(0, 2)], 8)).toEqual([
    { depth: 0, start: 0, width: 0.75 },
    { depth: 1, start: 0, width: 0.375 },
    { depth: 0, start: 0.75, width: 0.25 },
  ]);
});

test("many topologies are grouped by name", () => {
  expect(groupsOf(["a", "a"]).map(({ members }) => members)).toEqual([[0], [1]]);
  expect(groupsOf([..."ababa"])).toEqual([
    { title: "a", members: [0, 2, 4] },
    { title: "b", members: [1, 3] },
  ]);
  expect(groupsOf([..."abcde"])).toEqual([{ title: "Topologies", members: [0, 1, 2, 3, 4] }]);
});

test("the difference is the last column to give way", () => {
  const within = (room: number) =>
    fittingColumns(["inclusive", "other", "difference", "ratio"], [50, 50, 50, 50], room);
  expect([200, 199, 100, 99].map(within)).toEqual([[0, 1, 2, 3], [1, 2, 3], [2, 3], [2]]);
});

test("a dropped report gets the folder that the address has for it", async () => {
  const [a, b] = await Promise.all(["ab", "ba"].map((text) => fingerprintOf(new Blob([text]))));
  const drop = (fingerprint: string) => ({ paths: ["p.cubex"], report: "p.cubex", fingerprint });
  const awaited = { "p.cubex": a!, "2/p.cubex": b! };
  expect([a!, b!, "new"].map((it) => folderFor(drop(it), new Set(), awaited))).toEqual([
    "",
    "2/",
    "3/",
  ]);
  expect(folderFor(drop("new"), new Set(), { "2/p.cubex": b! })).toBe("2/");
  expect(folderFor(drop(a!), new Set(["p.cubex"]), {})).toBe("2/");
});
