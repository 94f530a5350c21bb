import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, Explorer, test, tracedRun } from "./harness";
import { PlotDriver } from "./plots";
import { type Report, repository, sample, writeReport } from "./reports";

/** The sample after an edit: `setup` comes before `solve`, and `idle` is gone. */
function edited(): Report {
  const report = sample(2);
  const main = report.calls[0]!;
  main.children!.unshift({ name: "setup", values: { time: [1, 1, 1] } });
  return { ...report, calls: [main] };
}

async function bookmarkAsStart(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  await explorer.command("Add a bookmark…");
  await page.getByLabel("Name").fill("start");
  await page.getByLabel("Open the report in this view").check();
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await expect(page.getByRole("status")).toContainText("saved");
}

test("a bookmark finds its rows in a new run, and says what is gone", async ({
  explorer,
  page,
}) => {
  await explorer.open();
  await explorer.select("call", "idle");
  await explorer.command("Cut: Prune");
  await explorer.select("call", "solve");
  await bookmarkAsStart(explorer);

  await explorer.open(edited());
  await explorer.expectSelected("call", ["solve"]);
  await explorer.expectRows("system", ["cluster 1,332.00"]);
  await expect(page.getByRole("status")).toContainText("no longer fits: idle, a pruning");
});

test("so does a link", async ({ explorer, page }) => {
  await explorer.open();
  const before = page.url();
  await explorer.select("call", "solve");
  await expect(page).not.toHaveURL(before);
  writeReport(explorer.folder, "sample", edited());
  await page.reload();
  await explorer.expectRows("system", ["cluster 1,332.00"]);
  await explorer.expectSelected("call", ["solve"]);
});

test("preferences belong to the user, and not to a port", async ({ explorer, page }) => {
  await explorer.open();
  const firstPort = new URL(page.url()).port;
  await explorer.command("Colours…");
  await page.getByLabel("Theme").selectOption({ label: "dark" });
  await explorer.settle();
  await explorer.open();
  expect(new URL(page.url()).port).not.toBe(firstPort);
  await expect(page.locator(".cube")).toHaveCSS("background-color", "rgb(22, 24, 29)");
});

test("undo brings back the rows of a cut as they were", async ({ explorer }) => {
  await explorer.open();
  await explorer.toggle("call", "solve");
  await explorer.select("call", "solve");
  await explorer.command("Cut: Prune");
  await explorer.command("Undo the last change");
  await explorer.expectSelected("call", ["solve"]);
  await explorer.expectRows("system", ["cluster 222.00"]);
});

test("a filter that is not saved outlives its report", async ({ explorer, page }) => {
  writeReport(explorer.folder, "other", sample(2));
  await explorer.open(sample(), `${explorer.folder}/other.cube`);
  await explorer.tab("Filter");
  await page.getByLabel("Filter file").fill("# mine");
  await explorer.command("Compare with another run…");
  await page.getByText("other.cube").click();
  await explorer.command("Swap runs A and B");
  await explorer.tab("Filter");
  await expect(page.getByLabel("Filter file")).toHaveValue("# mine");
});

test("a bar of the flame graph stands for all above it, whatever came before", async ({
  explorer,
}) => {
  await explorer.open();
  await explorer.tab("Flame graph");
  const plot = new PlotDriver(explorer, "Flame graph");
  // The first click opens `main` in the call tree, where it then stands for itself alone.
  for (const depth of [1, 0]) {
    await plot.canvas.click({
      position: { x: 0.6 * (await plot.canvas.boundingBox())!.width, y: 22 * depth + 12 },
    });
    await explorer.settle();
  }
  await explorer.expectRows("system", ["cluster 1,665.00"]);
});

test("a link shows the same in every tab after the rows were renumbered", async ({
  explorer,
  page,
}) => {
  await explorer.open();
  await explorer.select("metric", "visits");
  await explorer.select("call", "solve");
  await explorer.command("Cut: Set as root");
  await explorer.toggle("call", "solve");
  await explorer.select("call", "send");
  const titles = await explorer.tabTitles();
  const before = await explorer.walk(titles);
  await explorer.tab("Call tree");
  await explorer.linkIsWritten();

  const { calls, ...rest } = sample();
  writeReport(explorer.folder, "sample", { ...rest, calls: calls.toReversed() });
  await page.reload();
  await explorer.expectSelected("call", ["send"]);
  // Info lists the id, which is the one thing that has changed.
  const expected = { ...before, Info: before.Info!.replace(/(path id\s+)2/, "$13") };
  expect(await explorer.walk(titles)).toEqual(expected);
});

test("every tab is as it was after a cut is undone", async ({ explorer }) => {
  await explorer.open();
  await explorer.toggle("call", "solve");
  await explorer.select("call", "send");
  await explorer.command("Marks: Mark this row");
  await explorer.select("call", "solve");
  const titles = await explorer.tabTitles();
  const before = await explorer.walk(titles);
  await explorer.tab("Call tree");
  await explorer.select("call", "solve");
  await explorer.command("Cut: Prune");
  await explorer.command("Undo the last change");
  expect(await explorer.walk(titles)).toEqual(before);
});

test("a start bookmark whose root is gone still opens the report", async ({ explorer, page }) => {
  await explorer.open();
  await explorer.select("call", "idle");
  await explorer.command("Cut: Set as root");
  await bookmarkAsStart(explorer);
  await explorer.open(edited());
  await explorer.expectRows("metric", ["time 3,333.00", "visits 30"]);
  await expect(page.getByRole("status")).toContainText("no longer fits: idle, the new root");
});

test("a report that changes while it is open keeps its selection", async ({ explorer, page }) => {
  await explorer.open();
  await explorer.select("call", "solve");
  await explorer.linkIsWritten();
  writeReport(explorer.folder, "sample", edited());
  await explorer.select("metric", "visits");
  await expect(page.getByRole("status")).toContainText("sample.cube has changed on disk");
  await expect(explorer.row("call", "setup")).toBeVisible();
  await explorer.expectSelected("call", ["solve"]);
  await explorer.expectRows("system", ["cluster 1,332.00"]);
});

test("the timeline finds a call in a tree that was cut", async ({ explorer, page }) => {
  await explorer.view(tracedRun(explorer));
  await page.getByRole("table", { name: "States" }).getByText("MPI_Waitall").click();
  await page.getByRole("button", { name: "Longest" }).click();
  await explorer.command("Expand: All");
  await explorer.select("call", "MPI_Init_thread");
  await explorer.command("Cut: Prune");
  await page.getByRole("button", { name: "Select in the call tree" }).click();
  await explorer.expectSelected("call", ["MPI_Waitall"]);
});

test("two dropped reports of one name keep their places after a reload", async ({
  explorer,
  page,
}) => {
  const [a, b] = [1, 2].map((factor) => {
    const folder = join(explorer.folder, `run${factor}`);
    mkdirSync(folder);
    return writeReport(folder, "profile", sample(factor));
  });
  const drop = (path: string) => explorer.drop("profile.cube", readFileSync(path, "utf8"));
  await explorer.goToFile(explorer.export());
  await drop(a!);
  await drop(b!);
  await explorer.expectRows("metric", ["time 6,882.00", "visits 45"]);
  await explorer.command("Compare with another run…");
  await page.getByRole("cell", { name: "profile.cube", exact: true }).click();
  const compared = ["time 6,882.00 2.00", "visits 45 1.00"];
  await explorer.expectRows("metric", compared);

  for (const order of [
    [a, b],
    [b, a],
  ]) {
    await explorer.linkIsWritten();
    await page.reload();
    await expect(page.getByRole("alert")).toContainText("add it again");
    for (const path of order) await drop(path!);
    await explorer.expectRows("metric", compared);
  }
});

test("an export opens a start bookmark, less what the page lacks", async ({ explorer, page }) => {
  const trace = join(explorer.folder, "run.paje");
  writeFileSync(trace, readFileSync(join(repository, "cube-explorer/tests/explorer/run.paje")));
  const report = writeReport(explorer.folder, "sample", sample());
  writeReport(explorer.folder, "other", sample(2));
  await explorer.view(explorer.folder);
  await page.getByRole("cell", { name: "sample.cube" }).click();
  await explorer.select("call", "solve");
  await explorer.command("Compare with another run…");
  await page.getByRole("cell", { name: "other.cube" }).click();
  await explorer.command("Timeline…");
  await page.getByRole("cell", { name: "run.paje" }).click();
  await page.getByRole("button", { name: "Back to the report" }).click();
  await bookmarkAsStart(explorer);

  await explorer.goToFile(explorer.export(report));
  await expect(page.getByRole("status")).toContainText("the comparison with other.cube");
  await explorer.expectSelected("call", ["solve"]);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("two tabs each keep a metric, and both are there later", async ({ explorer, page }) => {
  await explorer.open();
  const second = new Explorer(await page.context().newPage());
  await second.goTo(page.url());
  await second.row("call", "main").waitFor();
  for (const [tab, name] of [
    [explorer, "mine"],
    [second, "yours"],
  ] as const) {
    await tab.page.bringToFront();
    await tab.command("New derived metric…");
    await tab.page.getByLabel("Unique name").fill(name);
    await tab.page.getByLabel("Calculation").fill("1");
    await tab.page.getByLabel("Keep in my collection").check();
    await tab.page.getByRole("button", { name: "Create" }).dblclick();
    await expect(tab.page.locator(".chip")).toHaveText([`Metric: ${name}`]);
    await tab.settle();
  }
  second.close();
  await page.bringToFront();
  await explorer.open();
  await explorer.command("New derived metric…");
  const collection = page.getByRole("combobox", { name: "Collection", exact: true });
  await expect(collection).toContainText(/mine.*yours/);
});

test("leaving the timeline's profile brings back columns and tabs", async ({ explorer, page }) => {
  await explorer.view(tracedRun(explorer));
  await explorer.select("call", "main");
  await explorer.command("Columns: Exclusive");
  await explorer.tab("Info");
  await page.getByRole("button", { name: "Profile", exact: true }).click();
  await page.getByRole("button", { name: /^Back to .*profile.cubex/ }).click();
  await expect(explorer.tree("call").getByText("Excl.")).toBeVisible();
  await expect(page.getByRole("tabpanel", { name: "Info" })).toBeVisible();
  await explorer.expectSelected("call", ["main"]);
});
