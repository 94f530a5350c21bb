import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { corpusReport, expect, test } from "./harness";
import { sample, writeReport } from "./reports";

test("a folder is an archive, in which a broken file shows its error", async ({
  explorer,
  page,
}) => {
  mkdirSync(join(explorer.folder, "week 1"));
  writeReport(join(explorer.folder, "week 1"), "doubled", sample(2));
  writeReport(explorer.folder, "plain", sample());
  writeFileSync(join(explorer.folder, "notes.cubex"), "not a report");
  await explorer.view(explorer.folder);
  await page.getByRole("cell", { name: "notes.cubex" }).click();
  await expect(page.getByRole("alert")).toContainText(/cannot be opened.*notes\.cubex/);
  await page.getByRole("button", { name: "Show all reports" }).click();
  await page.getByRole("cell", { name: "week 1" }).click();
  await page.getByRole("cell", { name: "doubled.cube" }).click();
  await explorer.expectRows("metric", ["time 6,882.00", "visits 45"]);
});

test("markup in a name stays text, and nothing is fetched from elsewhere", async ({
  explorer,
  page,
}) => {
  const name = '<img src="x" onerror="document.title=1"><b>bold</b>';
  const report = sample();
  Object.assign(report.calls[1]!, { name, file: name });
  const hosts = new Set<string>();
  page.on("request", (request) => hosts.add(new URL(request.url()).host));
  await explorer.open(report);
  await explorer.select("call", name);
  await explorer.command("Cut: Set as root");
  for (const title of ["Info", "Source", "Flat"]) {
    await expect(await explorer.tab(title)).toContainText(name);
    await expect(page.locator("img[src=x]")).toHaveCount(0);
  }
  expect([...hosts]).toEqual([new URL(page.url()).host]);
});

test("every real report opens, and the broken one says why not", async ({ explorer, page }) => {
  test.slow();
  const folder = corpusReport();
  await explorer.view(folder);
  for (const name of readdirSync(folder)) {
    await test.step(name, async () => {
      await page.getByRole("cell", { name, exact: true }).click();
      if (name.startsWith("broken")) {
        await expect(page.getByRole("alert")).toContainText(
          new RegExp(`cannot be opened.*${name}`),
        );
      } else {
        await expect(page.locator(".legend")).toHaveCount(3);
        await expect(page.getByRole("alert")).toHaveCount(0);
        await expect(explorer.tree("call").locator(".number").first()).toHaveText(/\d/);
      }
      await page.getByRole("button", { name: "Report", exact: true }).click();
      await page.getByRole("menuitem", { name: "Open a report" }).click();
    });
  }
});

test("a raw Score-P report is remapped in one click", async ({ explorer, page }) => {
  await explorer.view(corpusReport("heat-4x2.cubex"));
  await page.getByRole("button", { name: "Remap", exact: true }).click();
  await expect(page.getByRole("button", { name: "Undo" })).toBeVisible();
  await explorer.select("metric", "Time");
  await explorer.command("Expand: Subtree");
  await expect(explorer.row("metric", "Computation")).toBeVisible();
  await explorer.command("Origins of metrics");
  await expect(explorer.row("metric", "Computation")).toContainText("remapping");
});

test("remapping can also compute idle threads", async ({ explorer }) => {
  await explorer.view(corpusReport("heat-4x2.cubex"));
  await expect(explorer.row("metric", "Time")).toContainText("1.46");
  await explorer.command("Remap, with idle threads");
  await expect(explorer.row("metric", "Time")).toContainText("2.85");
});

test("a Score-P report opens on its time, and has tasks and compound values", async ({
  explorer,
  page,
}) => {
  await explorer.view(corpusReport("heat-tuple.cubex"));
  await explorer.expectSelected("metric", ["Time"]);
  await explorer.select("metric", "bytes_sent");
  await page.getByLabel("Part of the value").selectOption("Greatest sample");
  await explorer.command("Columns: Least sample");
  // The solver sends rows of 98 doubles.
  await expect(explorer.row("metric", "bytes_sent").locator(".number")).toHaveText([
    "784.00",
    /\d/,
  ]);
  await explorer.tab("Tasks");
  const task = explorer.tree("task").getByRole("treeitem").first();
  await expect(task).toContainText(/task/i);
  await explorer.select("metric", "Visits");
  await expect(explorer.tree("system").locator(".number")).toHaveText(
    await task.locator(".number").innerText(),
  );
});
