import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, type Explorer, test } from "./harness";
import { repository, sample, writeReport } from "./reports";

/** Ten seconds of the rows host, A and B, with the call paths of the sample report. */
const run = readFileSync(join(repository, "cube-explorer/tests/explorer/run.paje"), "utf8");
const [rowA, rowB] = [1, 2];

function writeTrace({ folder }: Explorer, text = run, name = "run.paje"): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const canvas = (page: Page) => page.getByRole("img", { name: "Timeline", exact: true });
const inSight = (page: Page) => page.getByRole("group", { name: "Time in sight" });

/** A place in a row, as a part of the width. */
async function place(page: Page, part: number, row: number): Promise<[number, number]> {
  const { x, y, width } = (await canvas(page).boundingBox())!;
  return [x + part * width, y + 20 * row + 14];
}

const colorAt = (page: Page, part: number, row: number) =>
  canvas(page).evaluate(
    (element: HTMLCanvasElement, [x, y]) => [
      ...element.getContext("2d")!.getImageData(x! * element.width, y!, 1, 1).data,
    ],
    [part, 20 * row + 17],
  );

/** Whether a place has a strong colour, as opposed to a faded one. */
const isVivid = async (page: Page, part: number, row: number) =>
  Math.min(...(await colorAt(page, part, row))) < 200;

test("a trace alone can be zoomed, inspected, filtered and linked to", async ({
  explorer,
  page,
}) => {
  await explorer.view(writeTrace(explorer, run.replaceAll("Call send", 'Call "<b>send</b>"')));
  const rows = page.getByRole("tree", { name: "Timeline rows" });
  await expect(rows.getByRole("treeitem")).toHaveText(["host", "A", "B"]);
  await expect(inSight(page)).toContainText("0.00 – 10.00 s");

  await page.mouse.move(...(await place(page, 0, rowB)));
  await page.mouse.wheel(0, -200);
  await expect(inSight(page)).toContainText("0.000 – 5.000 s");
  await rows.press("d");
  await expect(inSight(page)).toContainText("1.000 – 6.000 s");
  await explorer.settle();

  await page.mouse.click(...(await place(page, 0.22, rowA)));
  const details = page.getByRole("tabpanel", { name: "Details" });
  await expect(details.getByRole("heading")).toHaveText("<b>send</b>");
  await expect(details.getByRole("definition")).toHaveText([
    "A",
    "1.000 s",
    "2.000 s",
    "3.000 s",
    "Call",
    "main › solve › <b>send</b>",
  ]);
  await rows.press("f");
  await page.getByRole("textbox", { name: "Filter rows" }).fill("B");
  await expect(rows.getByRole("treeitem")).toHaveText(["host / B"]);
  await expect
    .poll(() => atob(page.url().split("#v2.")[1]!.replaceAll("-", "+").replaceAll("_", "/")))
    .toContain('"find":"B"');
  await page.reload();
  await expect(inSight(page)).toContainText("1.950 – 3.050 s");
  await expect(page.getByRole("table", { name: "States" }).getByRole("row").nth(1)).toHaveText(
    "solve1.050 s1.050 s1",
  );
});

test("a call path is highlighted, and a range becomes a profile", async ({ explorer, page }) => {
  await explorer.view(writeReport(explorer.folder, "sample", sample()), writeTrace(explorer));
  await expect(canvas(page)).toBeVisible();
  const sends = async () => [await isVivid(page, 0.21, rowA), await isVivid(page, 0.89, rowA)];
  await expect.poll(sends).toEqual([true, true]);
  await explorer.select("call", "send");
  await expect.poll(sends).toEqual([false, true]);
  await explorer.select("call", "solve");
  await expect.poll(sends).toEqual([true, false]);

  // The longest instance of solve is from 2 to 9 s.
  await page.getByRole("button", { name: "Longest" }).click();
  await expect(page.getByRole("tabpanel", { name: "Details" })).toContainText("7.000 s");
  await page.getByRole("tree", { name: "Timeline rows" }).press("r");
  await page.getByRole("button", { name: "Profile the range" }).click();
  await explorer.expectRows("call", ["main 3.00", "solve 10.00", "send 1.00"]);
  await explorer.expectSelected("call", ["solve"]);

  // From now on the trees follow the range. The drag ends beyond the trace.
  await page.keyboard.down("Shift");
  await page.mouse.move(...(await place(page, 0.95, rowB)));
  await page.mouse.down();
  await page.mouse.move(...(await place(page, 1.02, rowB)));
  await page.mouse.up();
  await page.keyboard.up("Shift");
  await expect(explorer.row("call", "solve").locator(".number")).toHaveText(/^0\.0+$/);
  await page.getByRole("button", { name: "Back to sample.cube" }).click();
  await expect(explorer.row("call", "idle")).toBeVisible();
});

test("a cut-off trace says so, and a malformed one names the line", async ({ explorer, page }) => {
  writeTrace(explorer, run.slice(0, run.indexOf("Call\n7 4 A")), "cut.paje");
  writeTrace(explorer, run.replace("7 4 A", "7 soon A"), "bad.paje");
  await explorer.view(explorer.folder);
  await page.getByText("cut.paje").click();
  await expect(inSight(page)).toContainText("0.000 – 2.000 s");
  await expect(page.getByRole("button", { name: /the file is cut off/ })).toBeVisible();
  await page.getByRole("tab", { name: "Open a report" }).click();
  await page.getByText("bad.paje").click();
  const line = run.split("\n").indexOf("7 4 A Call") + 1;
  await expect(page.getByRole("alert")).toContainText(`line ${line}`);
});

test("thousands of states have the colours and places of a few", async ({ explorer, page }) => {
  const lines = [run.slice(0, run.indexOf("5 0 A Rank"))];
  for (let rank = 10; rank < 40; rank++) {
    const state = (from: number, to: number, value: string) =>
      lines.push(`6 ${from} r${rank} Call ${value}`, `7 ${to} r${rank} Call`);
    lines.push(`5 0 r${rank} Rank host`);
    for (let at = 0; at < 200; at++) state(at / 40, (at + 1) / 40, at % 2 ? "send" : "solve");
    state(6, 10, "main");
  }
  await explorer.view(writeTrace(explorer, `${lines.join("\n")}\n`));
  const parts = [0.101, 0.104, 0.333, 0.55, 0.75];
  const colors = (row: number) => Promise.all(parts.map((part) => colorAt(page, part, row)));
  await expect.poll(() => isVivid(page, 0.75, 30)).toBe(true);
  expect(await isVivid(page, 0.55, 30)).toBe(false);
  const inCrowd = await colors(30);

  await page.getByRole("textbox", { name: "Filter rows" }).fill("r39");
  await expect.poll(() => isVivid(page, 0.75, 30)).toBe(false);
  expect(await colors(0)).toEqual(inCrowd);
});

test("a part of a trace can be chosen, profiled and linked to", async ({ explorer, page }) => {
  await explorer.view(writeTrace(explorer));
  await page.getByRole("button", { name: "Timeline options" }).click();
  await page.getByRole("menuitem", { name: "Open a part of the trace…" }).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("runs from 0 to 10 s");
  await expect(dialog).toContainText("2 ranks, from 0 to 1");
  await dialog.getByLabel("From (s)").fill("2");
  await dialog.getByLabel("To (s)").fill("6");
  await dialog.getByLabel("Ranks").fill("7");
  await dialog.getByRole("button", { name: "Open" }).click();
  await expect(dialog.getByRole("alert")).toContainText("none of these ranks");
  await dialog.getByLabel("Ranks").fill("1");
  await dialog.getByRole("button", { name: "Open" }).click();

  const rows = page.getByRole("tree", { name: "Timeline rows" }).getByRole("treeitem");
  await expect(rows).toHaveText(["host", "B"]);
  const link = () => Buffer.from(page.url().split("#v2.")[1] ?? "", "base64url").toString();
  await expect.poll(link).toContain("ranks=1");
  await page.reload();
  await expect(rows).toHaveText(["host", "B"]);
  await expect(inSight(page)).toContainText("2.000 – 6.000 s");
  await expect(page.getByRole("button", { name: "Only from 2 s to 6 s, ranks 1" })).toBeVisible();
  await page.getByRole("button", { name: "Profile", exact: true }).click();
  await expect(page.getByRole("treeitem", { name: /Time/ })).toContainText("4");
});

test("a trace that cannot be opened whole offers a part", async ({ explorer, page }) => {
  await explorer.view(writeTrace(explorer, `${run}no record\n`));
  await page.getByRole("button", { name: "Open a range of time or some ranks…" }).click();
  await expect(page.getByRole("dialog", { name: "Open a part of the trace" })).toBeVisible();
});

test("its keys work after a click on one of its buttons", async ({ explorer, page }) => {
  await explorer.view(writeReport(explorer.folder, "sample", sample()), writeTrace(explorer));
  await page
    .getByRole("region", { name: "Timeline" })
    .getByRole("button", { name: "All", exact: true })
    .click();
  await page.keyboard.press("w");
  await expect(inSight(page)).toContainText("2.500 – 7.500 s");
});
