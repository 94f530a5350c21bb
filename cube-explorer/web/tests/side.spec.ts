import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./harness";
import { repository, sample, writeReport } from "./reports";

test("info and source follow the selection, and a moved file can be located", async ({
  explorer,
  page,
}) => {
  const report = sample();
  Object.assign(report.calls[1]!, { file: "/gone/wait.c", lines: [2, 3] });
  writeFileSync(join(explorer.folder, "moved.c"), "// one\r\nvoid idle() {\r\n}\r\n");
  writeReport(explorer.folder, "run", report);
  await explorer.view(explorer.folder);
  await explorer.command("Open a report…");
  await page.getByRole("cell", { name: "run.cube" }).click();
  await explorer.select("call", "idle");
  await expect(await explorer.tab("Info")).toContainText("/gone/wait.c");

  const source = await explorer.tab("Source");
  await source.getByRole("button", { name: "Locate the file" }).click();
  await page.getByLabel("Path", { exact: true }).fill(join(explorer.folder, "moved.c"));
  await page.keyboard.press("Enter");
  await expect(source).toContainText("void idle() {");
  await expect(source.getByLabel("Inclusive values")).toHaveText("1,776.00");
  await expect(source.locator(".region")).toHaveCSS("height", "36px");
  await explorer.select("call", "main");
  await expect(source).toContainText("No source");
});

test("a derived metric is checked while typing, made, edited, saved and removed", async ({
  explorer,
  page,
}) => {
  await explorer.open();
  await explorer.command("New derived metric…");
  await page.getByLabel("Unique name").fill("each");
  await page.getByLabel("Calculation").fill("metric::time() / * 2");
  await expect(page.getByRole("alert")).toContainText("Line 1, column 18");
  await expect(page.getByRole("button", { name: "Create" })).toBeDisabled();
  await page.getByLabel("Calculation").fill("metric::time() / metric::vi");
  await page.getByRole("dialog").getByRole("button", { name: "visits" }).click();
  await page.getByRole("button", { name: "Create" }).click();
  await explorer.expectRows("metric", ["time 3,441.00", "visits 45", "each 76.47"]);

  await explorer.select("metric", "each");
  await explorer.command("Edit the metric…");
  await page.getByLabel("Calculation").evaluate((area) => {
    const clipboardData = new DataTransfer();
    const lines = [
      "metric type: postderived",
      "unique name: each",
      "cubepl expression: 2 * metric::visits()",
    ];
    clipboardData.setData("text/plain", lines.join("\r\n"));
    area.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await expect(page.getByLabel("Calculation")).toHaveValue("2 * metric::visits()");
  await page.getByRole("button", { name: "Apply" }).click();
  await explorer.expectRows("metric", ["time 3,441.00", "visits 45", "each 90.00"]);

  await explorer.command("Save a copy…");
  await page.keyboard.press("Enter");
  await expect.poll(() => existsSync(join(explorer.folder, "copy.cubex"))).toBe(true);
  await explorer.select("metric", "each");
  await explorer.command("Remove the metric");
  await explorer.expectRows("metric", ["time 3,441.00", "visits 45"]);
});

test("the editor does not blame new text for the problems of the empty form", async ({
  explorer,
  page,
}) => {
  await explorer.open();
  await explorer.command("New derived metric…");
  await expect(page.getByLabel("Unique name")).toBeVisible();
  await explorer.settle();
  await page.route("**/ask*", () => {});
  const nextCheck = page.waitForRequest((request) =>
    /each.*\* 2|\* 2.*each/.test(request.postData() ?? ""),
  );
  await page.getByLabel("Unique name").fill("each");
  await page.getByLabel("Calculation").fill("metric::time() * 2");
  await nextCheck;
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the example plugin adds a tab, a command, a marker, a renderer and a footer", async ({
  explorer,
}) => {
  const report = sample();
  report.calls[1]!.name = "MPI_Wait";
  await explorer.open(
    report,
    "--plugin",
    join(import.meta.dirname, "../examples/slowest-locations.js"),
  );
  await expect(explorer.row("call", "MPI_Wait")).toContainText("parallel");
  await expect(explorer.row("system", "cluster").locator(".number b")).toHaveText("111.00");
  await expect(explorer.page.locator(".footer-item:visible")).toHaveText(["Rows: 1"]);
  const list = (await explorer.tab("Slowest")).getByRole("button");
  await expect(list).toHaveText([/100\.000 sec/, /10\.000 sec/, /1\.000 sec/]);
  await list.nth(1).click();
  await explorer.expectSelected("system", ["Thread 1"]);
  await explorer.command("List only the slowest location");
  await expect(list).toHaveCount(1);
});

test("a broken plugin is named, and the rest works", async ({ explorer, page }) => {
  const plugin = join(explorer.folder, "broken.js");
  writeFileSync(plugin, "export default { setup() { throw new Error('no luck') } }");
  await explorer.open(sample(), "--plugin", plugin);
  await expect(page.getByRole("status")).toContainText(/plugin .* failed: no luck/);
  await explorer.expectRows("system", ["cluster 111.00"]);
});

test("the guide's plugin works, and follows a subset of the locations", async ({
  explorer,
  page,
}) => {
  const guide = readFileSync(join(repository, "docs/reference/explorer-plugins.md"), "utf8");
  const plugin = join(explorer.folder, "median.js");
  writeFileSync(plugin, /```js\n(.*?)```/s.exec(guide)![1]!);
  await explorer.open(sample(), "--plugin", plugin);
  await explorer.toggle("system", "cluster", "node0");
  await explorer.select("system", "Rank 1");
  await explorer.command("Subset for statistics: New from the selection…");
  await page.keyboard.press("Enter");
  const median = await explorer.tab("Median");
  await expect(median).toHaveText("Median: 100.000 sec");
  await page.getByRole("button", { name: "Use all locations" }).click();
  await expect(median).toHaveText("Median: 10.000 sec");
});
