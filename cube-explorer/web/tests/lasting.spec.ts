import { expect, type Explorer, test } from "./harness";
import { PlotDriver } from "./plots";
import { type Report, sample, writeReport } from "./reports";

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
  await page.getByRole("button", { name: "Save" }).click();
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
