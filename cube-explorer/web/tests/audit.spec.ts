import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { corpusReport, expect, type Explorer, test } from "./harness";
import { sample, writeReport } from "./reports";

test.use({ withAudit: true });

function copyOf({ folder }: Explorer, path: string): string {
  cpSync(corpusReport(path), join(folder, "run"), { recursive: true });
  return join(folder, "run");
}

test("a report opens on its audit and its hot path, and a finding leads to its rank", async ({
  explorer,
  page,
}) => {
  await explorer.open();
  await explorer.expectSelected("call", ["idle"]);
  const audit = page.getByRole("tabpanel", { name: "Audit" });
  await audit.getByRole("button", { name: /^Serial part on rank 1: about 792/ }).click();
  await explorer.settle();
  await expect(explorer.tree("system").locator("[aria-selected=true]")).toContainText("1");
  const saved = await explorer.download(() => audit.getByText("Save as a page").click());
  expect(saved.toString()).toContain("<svg");
});

test("a report without a time opens on its trees alone", async ({ explorer }) => {
  await explorer.view(corpusReport("cube435-third-party-writer.cubex"));
  await explorer.tree("metric").waitFor();
  await explorer.settle();
  await expect(explorer.pane("side")).toHaveCount(0);
});

test("the audit of a profile uses the trace beside it", async ({ explorer, page }, info) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await explorer.view(copyOf(explorer, "../../cases/hybrid/trace"));
  const findings = page.getByRole("list", { name: "Findings" });
  await expect(findings.getByRole("listitem").first()).toContainText(/pack.*Late sender/);
  await explorer.settle();
  await page.screenshot({ path: info.outputPath("start.png") });
  await findings.getByRole("button", { name: /^Serial part on rank 0/ }).click();
  await explorer.expectSelected("flat", ["void pack()"]);
});

test("one click finds the wait states, and a wait leads to its cause", async ({
  explorer,
  page,
}, info) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await explorer.view(copyOf(explorer, "../otf2/waits"));
  await page.getByRole("button", { name: "Analyze", exact: true }).click();
  const states = page.getByRole("tabpanel", { name: "Wait states" });
  await states.getByRole("cell", { name: "Wait at N x N", exact: true }).click();
  await expect(states.locator("dd").first()).toHaveText("0.358");
  await states.getByRole("cell", { name: "MPI_Allreduce" }).first().click();
  await explorer.expectSelected("call", ["MPI_Allreduce"]);

  await page.getByRole("button", { name: "Longest", exact: true }).click();
  const details = page.getByRole("tabpanel", { name: "Details" });
  await expect(details).toContainText(/Wait at N x N.*Rank 3.*in work/);
  await details.getByRole("button", { name: "To the cause" }).click();
  await expect(details.getByRole("heading")).toHaveText("work");
  await expect(details).toContainText(/Rank 3.*all_to_all › work/);

  await page.getByRole("button", { name: "Clear the highlight" }).click();
  await page.getByRole("button", { name: /Zoom out/ }).click();
  await explorer.settle();
  await page.screenshot({ path: info.outputPath("waits.png") });
  const hasCriticalPath = (canvas: HTMLCanvasElement) => {
    const { data } = canvas.getContext("2d")!.getImageData(0, 0, canvas.width, canvas.height);
    return data.some((red, at) => at % 4 === 0 && red === 0xc0 && data[at + 1] === 0x35);
  };
  const canvas = page.getByRole("img", { name: "Timeline", exact: true });
  expect(await canvas.evaluate(hasCriticalPath)).toBe(true);
});

test("a report's wait states are listed without a .stat file", async ({ explorer }) => {
  await explorer.view(corpusReport("../expected/waits.scout.cubex"));
  await explorer.row("metric", "Time").waitFor();
  await explorer.settle();
  const tab = await explorer.tab("Wait states");
  await tab.getByRole("cell", { name: "Late broadcast", exact: true }).click();
  await expect(tab.getByRole("row", { name: /MPI_Bcast/ })).toContainText("0.181");
});

test("a folder of runs offers their scaling study", async ({ explorer, page }) => {
  const runs = join(explorer.folder, "runs");
  mkdirSync(runs);
  for (const name of ["heat-2x2.cubex", "heat-8x2.cubex"])
    cpSync(corpusReport(name), join(runs, name));
  await explorer.view(runs);
  await page.getByRole("button", { name: "Scaling study" }).click();
  const study = page.frameLocator("iframe");
  await expect(study.getByText("the speed-up is 0.224 of an ideal 4.00")).toBeVisible();
  await page.getByLabel("The problem grows with the size").check();
  await expect(study.getByRole("heading", { name: "Weak scaling" })).toBeVisible();
});

test("runs of one size have no scaling study, and it says why", async ({ explorer, page }) => {
  for (const name of ["a", "b"]) writeReport(explorer.folder, name, sample());
  await explorer.view(explorer.folder);
  await page.getByRole("button", { name: "Scaling study" }).click();
  await expect(page.getByRole("alert")).toContainText("two sizes or more");
});
