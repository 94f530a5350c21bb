import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { corpusReport, expect, test } from "./harness";
import { sample, writeReport } from "./reports";

test("wait states lead from a pattern to its worst instance", async ({ explorer }) => {
  const statistics = `PatternName MetricID Count Mean Median Minimum Maximum Sum Variance Q1 Q3
mpi 1 4 2.5 2 1 5 10 0.5 1.5 3
- cnode: 2 enter: 0.5 exit: 6 duration: 5

<b>rare</b> 9 0
`;
  writeFileSync(join(explorer.folder, "sample.stat"), statistics);
  await explorer.open();
  const tab = await explorer.tab("Wait states");
  await expect(tab.getByRole("img", { name: "From 1.000 to 5.000 s" })).toBeVisible();
  await expect(tab.getByText("<b>rare</b>")).toBeVisible();

  await tab.getByRole("cell", { name: "mpi", exact: true }).click();
  await explorer.expectSelected("metric", ["mpi"]);
  await expect(explorer.row("metric", "mpi").locator(".label")).toHaveCSS(
    "outline-style",
    "dotted",
  );
  await expect(explorer.row("call", "solve").locator(".label")).toHaveCSS("outline-style", "solid");
  await expect(tab.locator("dd")).toHaveText([
    "10.000",
    "1.000",
    "1.500",
    "2.000",
    "3.000",
    "5.000",
    "2.500",
    "0.500",
  ]);
  await tab.getByRole("cell", { name: "send" }).click();
  await explorer.expectRows("system", ["cluster 111.00"]);
  await explorer.expectSelected("call", ["send"]);
  await expect(explorer.tree("call").getByText("worst")).toHaveCount(1);
});

test("Scalasca's own statistics lead to the planted wait", async ({ explorer }) => {
  copyFileSync(corpusReport("../expected/waits.scout.cubex"), join(explorer.folder, "trace.cubex"));
  copyFileSync(corpusReport("../expected/waits.trace.stat"), join(explorer.folder, "trace.stat"));
  await explorer.view(explorer.folder);
  await explorer.row("metric", "Time").waitFor();
  const tab = await explorer.tab("Wait states");
  await tab.getByRole("cell", { name: "Late broadcast", exact: true }).click();
  // Three times, three ranks wait 20 ms.
  await expect(tab.locator("dd").first()).toHaveText(/^0\.1[78]/);
  await tab.getByRole("cell", { name: "MPI_Bcast" }).first().click();
  await explorer.expectSelected("call", ["MPI_Bcast"]);
  await expect(explorer.row("call", "MPI_Bcast")).toContainText(/0\.1[78]/);
});

test("Score-P's configuration is listed with help", async ({ explorer, page }) => {
  const text = "SCOREP_TIMER='tsc'\r\nSCOREP_TOTAL_MEMORY=16384000\r\n";
  writeFileSync(join(explorer.folder, "scorep.cfg"), text);
  await explorer.open();
  const rows = (await explorer.tab("Score-P")).getByRole("listitem");
  await expect(rows).toHaveText([/^SCOREP_TIMER=tscThe clock/, /^SCOREP_TOTAL_MEMORY=16384000The/]);
  await page.getByRole("textbox", { name: "Search", exact: true }).fill("Flushed");
  await expect(rows).toHaveText([/SCOREP_TOTAL_MEMORY/]);
});

test("the advisor rates the selected call path, and names what is missing", async ({
  explorer,
}) => {
  const report = sample();
  report.calls[1]!.values = { time: [4, 4, 10] };
  await explorer.open(report);
  const tab = await explorer.tab("Advisor");
  await tab.getByLabel("Model").selectOption({ label: "MPI only" });
  await expect(tab.getByLabel("Load balance")).toHaveText(/0\.56poor$/);
  await expect(tab.getByLabel("Transfer")).toContainText("needs trace analysis");
  await explorer.select("call", "idle");
  await expect(tab.getByLabel("Load balance")).toHaveText(/0\.90very good$/);
});

test("the filter helper estimates the trace while rules change", async ({ explorer }) => {
  await explorer.open();
  const tab = await explorer.tab("Filter");
  const [trace, rules] = [tab.locator("dd").first(), tab.getByLabel("Filter file")];
  // 45 visits of 24 bytes, 21 of them to send and 6 to solve.
  await expect(trace).toHaveText("1.1 KiB");
  await tab.getByLabel("Keep send").click();
  await expect(trace).toHaveText("576 B of 1.1 KiB");
  await expect(explorer.row("call", "send")).toContainText("filtered");
  await explorer.select("call", "solve");
  await explorer.command("Score-P filter: Exclude this region");
  await expect(trace).toHaveText("432 B of 1.1 KiB");
  await tab.getByLabel("Keep send").click();
  await expect(trace).toHaveText("936 B of 1.1 KiB");

  const saved = await explorer.download(() => tab.getByText("Save filter").click());
  expect(saved.toString()).toBe(
    "SCOREP_REGION_NAMES_BEGIN\n  EXCLUDE solve\n  INCLUDE send\nSCOREP_REGION_NAMES_END\n",
  );
  await rules.fill("\nnonsense");
  await expect(tab.getByRole("alert")).toContainText("line 2");
});

test("the algebra opens a difference with no report open", async ({ explorer, page }) => {
  writeReport(explorer.folder, "fast", sample());
  writeReport(explorer.folder, "slow", sample(3));
  for (const name of ["run", "empty"]) mkdirSync(join(explorer.folder, name));
  writeReport(join(explorer.folder, "run"), "third", sample(5));
  await explorer.view(explorer.folder);
  await page.getByRole("tab", { name: "Combine reports" }).click();
  const open = page.getByRole("button", { name: "Open the result" });
  await page.getByRole("cell", { name: "fast.cube" }).click();
  await expect(open).toBeDisabled();
  await page.getByRole("cell", { name: "slow.cube" }).click();
  await page.getByRole("button", { name: "Move slow.cube up" }).click();
  await open.click();
  await explorer.expectRows("metric", ["time 6,882.00", "visits 0"]);

  await explorer.command("Combine reports…");
  await page.getByRole("button", { name: "Add all" }).click();
  await expect(page.getByText("Runs of several sizes")).toBeVisible();
  await page.getByLabel("Operation").selectOption({ label: "Mean" });
  await expect(page.getByRole("listitem")).toHaveText([/slow/, /fast/, /run.third.cube/]);
  await open.click();
  await explorer.expectRows("metric", ["time 10,323.00", "visits 45"]);
});
