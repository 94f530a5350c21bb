import { copyFileSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, tracedRun } from "./harness";
import { repository, sample, writeReport } from "./reports";

test("a marker that throws is named, and the trees stay", async ({ explorer, page }) => {
  const plugin = join(explorer.folder, "my marks.js");
  const lines = [
    "export default { name: 'Marks', help: '', setup(cube) {",
    "  cube.addMarker(() => { throw new Error('no colour'); });",
    "} };",
  ];
  writeFileSync(plugin, lines.join("\n"));
  await explorer.open(sample(), "--plugin", plugin);
  await expect(page.getByRole("status")).toContainText("no colour (my_marks.js:2)");
  await explorer.expectRows("system", ["cluster 111.00"]);
});

test("a double click remaps once", async ({ explorer, page }) => {
  const report = join(explorer.folder, "tasks.cubex");
  copyFileSync(join(repository, "tests/stored/0.1/tasks.cubex"), report);
  await explorer.view(report);
  const clickTwice = (button: HTMLElement) => [button.click(), button.click()];
  await page.getByRole("button", { name: "Remap" }).evaluate(clickTwice);
  await explorer.settle();
  await expect(page.locator(".chip", { hasText: "Remapped" })).toHaveCount(1);
});

const paje = readFileSync(join(repository, "cube-explorer/tests/explorer/run.paje"), "utf8");

test("a trace that has lost a file opens, and says so", async ({ explorer, page }) => {
  const run = tracedRun(explorer);
  rmSync(join(run, "traces/2.evt"));
  await explorer.view(run);
  await expect(page.locator(".timeline-warning")).toBeVisible();
  await expect(page.getByRole("table", { name: "States" })).toContainText("MPI_Waitall");
});

test("a trace that is rewritten gets its new ruler", async ({ explorer, page }) => {
  const trace = join(explorer.folder, "run.paje");
  writeFileSync(trace, paje);
  await explorer.view(trace);
  const inSight = page.getByRole("group", { name: "Time in sight" });
  await expect(inSight).toContainText("0.00 – 10.00 s");
  await explorer.settle();
  writeFileSync(trace, paje.replaceAll(/^(\d+) 10 /gm, "$1 20.0 "));
  await page.getByRole("button", { name: "Zoom in" }).click();
  await expect(inSight).toContainText("0.00 – 20.00 s");
});

test("clearing the timeline's filters leaves hidden types hidden", async ({ explorer, page }) => {
  writeFileSync(join(explorer.folder, "run.paje"), paje);
  await explorer.view(join(explorer.folder, "run.paje"));
  await page.getByRole("tab", { name: "Variables" }).click();
  await expect(page.getByRole("tabpanel")).toContainText("Turn them on with the button Variables");
  await page.getByRole("textbox", { name: "Filter rows" }).fill("nothing");
  await page.getByRole("button", { name: "Clear the filters" }).click();
  await expect(page.getByRole("treeitem")).toHaveText(["host", "A", "B"]);
});

test("an export opens the report that was named first", async ({ explorer, page }) => {
  const reports = ["z", "a"].map((name) => writeReport(explorer.folder, name, sample()));
  await explorer.goToFile(explorer.export(...reports));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("z.cube");
});

test("the metric editor explains a refusal, and offers no parent that it would ignore", async ({
  explorer,
  page,
}) => {
  await explorer.open();
  await explorer.command("New derived metric…");
  await page.getByLabel("Unique name").fill("half");
  await page.getByLabel("Calculation").fill("metric::half()");
  await page.getByRole("button", { name: "Create" }).click();
  await expect(page.getByRole("alert")).toContainText("half");
  await page.getByLabel("Calculation").fill("metric::time() / 2");
  await page.getByLabel("Parent").selectOption({ index: 1 });
  await page.getByRole("button", { name: "Create" }).click();
  await explorer.toggle("metric", "time");
  await explorer.select("metric", "half");
  await explorer.command("Edit the metric…");
  await expect(page.getByLabel("Parent")).toHaveCount(0);
});

test("a pasted name is found, in the flame graph too, and a range shrinks", async ({
  explorer,
  page,
}) => {
  const report = sample();
  report.calls[0]!.children![0]!.name = "!$omp parallel (int*)";
  await explorer.open(report);
  for (const key of ["Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowUp"])
    await explorer.tree("call").press(key);
  await explorer.expectSelected("call", ["main", "!$omp parallel (int*)"]);

  await explorer.select("call", "idle");
  const flame = await explorer.tab("Flame graph");
  const picture = () => flame.locator("canvas").evaluate((it: HTMLCanvasElement) => it.toDataURL());
  await explorer.command("Find…");
  const plain = await picture();
  await page.getByRole("textbox", { name: "Find" }).fill("!$omp parallel (int*)");
  await expect(flame).toContainText("1 found");
  await expect.poll(picture).not.toBe(plain);
  await page.keyboard.press("Enter");
  await explorer.expectRows("system", ["cluster 666.00"]);
});

test("the difference of a comparison is saved without picking the runs again", async ({
  explorer,
  page,
}) => {
  writeReport(explorer.folder, "a", sample(3));
  writeReport(explorer.folder, "b", sample());
  await explorer.view(explorer.folder);
  await page.getByRole("cell", { name: "a.cube" }).click();
  await explorer.row("call", "main").waitFor();
  await explorer.command("Compare with another run…");
  await page.getByRole("cell", { name: "b.cube" }).click();
  await explorer.command("Save the difference…");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("status")).toContainText("Saved difference.cubex");
  await explorer.view(join(explorer.folder, "difference.cubex"));
  await explorer.expectRows("metric", ["time 6,882.00", "visits 0"]);
});

test("the box plot names its slowest thread, and many topologies share a tab", async ({
  explorer,
  page,
}) => {
  await explorer.open({ ...sample(), topologies: Array.from({ length: 300 }, () => [3]) });
  await expect(await explorer.tab("Statistics")).toContainText("Highest: Rank 1 / Thread 0");
  expect((await explorer.tabTitles()).filter((title) => title.startsWith("Topolog"))).toEqual([
    "Topologies",
  ]);
  await explorer.tab("Topologies");
  const choice = page.getByRole("combobox", { name: "Topology" });
  await choice.selectOption({ index: 299 });
  await explorer.linkIsWritten();
  await page.reload();
  await expect(choice.locator("option:checked")).toHaveText("299: Topology 299, 3");
});

test("the file browser sorts by number, names links that it hides, and goes back", async ({
  explorer,
  page,
}) => {
  const runs = join(explorer.folder, "runs");
  for (const name of ["runs/run16", "runs/run4", "elsewhere"]) {
    mkdirSync(join(explorer.folder, name), { recursive: true });
    writeReport(join(explorer.folder, name), "profile", sample());
  }
  symlinkSync(join(explorer.folder, "elsewhere"), join(runs, "linked"));
  await explorer.view(runs);
  const names = page.getByRole("table", { name: "Reports" }).locator("td:first-child");
  await expect(names).toHaveText(["run4", "run16"]);
  await expect(page.getByRole("note")).toContainText("not served: linked.");
  await names.first().click();
  await expect(names).toHaveText(["profile.cube"]);
  await explorer.linkIsWritten();
  await page.goBack();
  await expect(names).toHaveText(["run4", "run16"]);
});

test("a source file is found beside a single report, and no other", async ({ explorer }) => {
  const report = sample();
  Object.assign(report.calls[0]!, { file: "/build/main.c", lines: [1, 1] });
  Object.assign(report.calls[1]!, { file: "/build/.secret", lines: [1, 1] });
  writeFileSync(join(explorer.folder, "main.c"), "int main() {}\n");
  writeFileSync(join(explorer.folder, ".secret"), "password\n");
  await explorer.open(report);
  const source = await explorer.tab("Source");
  await expect(source).toContainText("int main()");
  await explorer.select("call", "idle");
  await expect(source).toContainText("Name its folder with --source");
});

test("a region of an excluded file can be ticked, in a table that says it is cut short", async ({
  explorer,
  page,
}) => {
  const report = sample();
  for (const call of [report.calls[0]!, report.calls[1]!]) call.file = "main.c";
  for (let at = 0; at < 501; at++)
    report.calls.push({ name: `f${at}`, values: { visits: [1, 0, 0] } });
  await explorer.open(report);
  await explorer.select("call", "idle");
  await explorer.command("Score-P filter: Exclude its file");
  await expect(explorer.pane("side")).toContainText("the 500 largest of 505 regions");
  await page.getByLabel("Keep idle").click();
  await explorer.settle();
  await expect(page.getByLabel("Keep idle")).toBeChecked();
  await expect(page.getByLabel("Keep main")).not.toBeChecked();
});
