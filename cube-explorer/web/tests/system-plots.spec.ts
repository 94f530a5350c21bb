import { expect, test } from "./harness";
import { hottest, PlotDriver, spreadOver } from "./plots";

const counting = (count: number) => Array.from({ length: count }, (_, at) => at + 1);

test("the box plot gives the quartiles, zooms, and selects an outlier", async ({ explorer }) => {
  await explorer.open(spreadOver([1, 2, 3, 4, 5, 52, 6, 7]));
  const tab = await explorer.tab("Statistics");
  const plot = new PlotDriver(explorer, "Distribution");
  await plot.press("ArrowDown");
  await plot.expectReading(
    "8 processes · Maximum 52.000 sec (Rank 5) · Upper quartile 6.250 sec · Mean 10.000 sec · " +
      "Median 4.500 sec · Lower quartile 2.750 sec · Minimum 1.000 sec (Rank 0)",
  );
  const box = await plot.cursor();
  await plot.press("ArrowDown");
  await plot.expectReading(/Rank 5.* · Value 52.000 sec/);
  const outlier = await plot.cursor();
  // The box is 3.5 high, and its middle is 47.5 below the outlier.
  expect((box.y - outlier.y) / box.height).toBeCloseTo(47.5 / 3.5, 0);

  const beside = { x: box.x + box.width / 2 + 8, y: box.y + 9 };
  const blank = await plot.colorAt(beside);
  await tab.getByLabel("Shape").selectOption("Violin plot");
  await expect.poll(() => plot.colorAt(beside)).not.toBe(blank);

  await plot.click(box);
  await expect(tab.getByRole("row", { name: "Variance" })).toContainText("292.000");
  await tab.getByRole("button", { name: "Save the table" }).click();
  const json = await explorer.download(() =>
    explorer.page.getByRole("menuitem", { name: "JSON" }).click(),
  );
  expect(JSON.parse(String(json))).toContainEqual({ Statistic: "Variance", Value: 292 });
  await tab.getByRole("button", { name: "Numbers" }).click();
  await explorer.settle();
  await plot.click(outlier);
  await plot.drag({ x: 60, y: box.y - box.height }, { x: 60, y: box.y + box.height });
  await plot.press("ArrowDown");
  expect((await plot.cursor()).height).toBeGreaterThan(5 * box.height);
  await plot.expectImage();

  await tab.getByLabel("Locations").selectOption("Those selected now");
  await explorer.settle();
  await plot.press("ArrowDown");
  await plot.expectReading(/^1 process · Maximum 52.000 sec/);
  await tab.getByLabel("Locations").selectOption("Visited locations");
  await expect(tab.getByRole("alert")).toContainText("does not count visits");
  await explorer.tab("System tree");
  await explorer.expectSelected("system", ["Rank 5"]);
});

test("the sunburst shares selection and expansion with the tree", async ({ explorer }) => {
  await explorer.open();
  await explorer.select("call", "idle");
  const tab = await explorer.tab("Sunburst");
  const plot = new PlotDriver(explorer, "Sunburst");
  await plot.expectReading(/^time · idle/);
  await plot.press("ArrowDown");
  await plot.expectReading(/^cluster · Value 1,776.000 sec/);
  const center = await plot.cursor();
  await plot.press("ArrowDown", "ArrowDown");
  await plot.expectReading("Rank 0 · Value 176.000 sec · Of its ring's largest 11.00 %");

  // Rank 1 has the last third of the third ring, until half a turn brings Rank 0 there.
  const ring = (2.8 * center.width) / 2;
  const place = { x: center.x - 0.6 * ring, y: center.y - 0.8 * ring };
  await plot.canvas.hover({ position: place });
  await expect(plot.tooltip).toContainText(/Rank 1.*1,600.000 sec/);
  expect(await plot.colorAt(place)).toBe(hottest.light);
  await plot.press(">", ">", ">");
  await plot.canvas.hover({ position: place });
  await expect(plot.tooltip).toContainText("Rank 0");
  await explorer.page.keyboard.down("Control");
  await plot.drag({ x: center.x + ring, y: center.y }, { x: center.x, y: center.y - ring });
  await explorer.page.keyboard.up("Control");
  await plot.canvas.hover({ position: place });
  await expect(plot.tooltip).toContainText("Rank 1");
  await plot.press("0");
  await plot.drag({ x: center.x - 90, y: center.y - 20 }, { x: center.x + 90, y: center.y - 20 });
  await plot.canvas.hover({ position: place });
  await expect(plot.tooltip).toContainText("Rank 0");
  await plot.click(place, 2);
  await plot.press("ArrowDown");
  await plot.expectReading(/^Rank 0/);
  await plot.expectImage();

  await tab.getByRole("button", { name: "Reset" }).click();
  await tab.getByLabel("All levels").uncheck();
  await explorer.settle();
  await plot.press("ArrowDown", "ArrowDown", "ArrowDown", " ");
  await explorer.tab("System tree");
  await explorer.expectSelected("system", ["Rank 0"]);
  await expect(explorer.row("system", "Thread 1")).toContainText("160.00");
});

test("a topology stacks its planes, and a click selects a cell", async ({ explorer, page }) => {
  await explorer.open(spreadOver(counting(12), [[2, 3, 2]]));
  const tab = page.getByRole("tabpanel");
  await explorer.pane("system").getByRole("tab").nth(4).click();
  await explorer.settle();
  const plot = new PlotDriver(explorer, "Topology");
  await plot.press("ArrowDown", "ArrowRight", "ArrowDown", "ArrowDown");
  await plot.expectReading(
    /^\(1, 2, 0\) · Value 11.000 sec · Of the largest 91.67 % .*node0.*Rank 10/,
  );
  await plot.press("ArrowDown", "ArrowDown", "ArrowDown");
  const cell = await plot.cursor();
  expect(await plot.colorAt(cell)).toBe(hottest.light);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(() => plot.colorAt(cell)).toBe(hottest.dark);
  await plot.press("+");
  expect((await plot.cursor()).width).toBeCloseTo(1.25 * cell.width, 0);
  await plot.press("0", "Control+ArrowRight");
  expect((await plot.cursor()).x).toBeLessThan(cell.x - 5);

  await plot.press("0");
  await plot.expectSvgAlikeAt(cell);

  await tab.getByRole("combobox", { name: "Planes" }).selectOption("Side by side");
  await plot.press("ArrowDown", "ArrowRight", ...Array(3).fill("ArrowDown"));
  await plot.click(await plot.cursor());
  await plot.expectImage();
  await explorer.tab("System tree");
  await explorer.expectSelected("system", ["Rank 7"]);
});

test("four dimensions fold and slice", async ({ explorer, page }) => {
  await explorer.open(spreadOver(counting(23), [[2, 2, 2, 3]]));
  await explorer.pane("system").getByRole("tab").nth(4).click();
  await explorer.settle();
  const plot = new PlotDriver(explorer, "Topology");
  // Dimensions 0 and 1 are folded across, and 2 and 3 down.
  await plot.press("ArrowDown", "ArrowRight", "ArrowRight", ...Array(4).fill("ArrowDown"));
  await plot.expectReading(/^\(1, 0, 1, 1\) · Value 17.000 sec/);
  await plot.press("ArrowRight", "ArrowDown");
  await plot.expectReading("(1, 1, 1, 2) · Location none");

  await page
    .getByRole("button", { name: "Dimension 3" })
    .dragTo(page.getByRole("group", { name: "Slice" }));
  await explorer.settle();
  const index = page.getByRole("spinbutton", { name: /^Index in/ });
  await index.fill("2");
  // The page is drawn anew before the number is committed.
  await explorer.row("call", "main").locator(".label").dispatchEvent("click");
  await explorer.settle();
  await index.blur();
  await explorer.settle();
  await plot.press("ArrowDown", "ArrowRight");
  await plot.expectReading(/^\(0, 1, 0, 2\) · Value 9.000 sec/);
});

test("colours can start at the minimum or follow a range, and unused planes be left out", async ({
  explorer,
  page,
}) => {
  await explorer.open(spreadOver([100, 100.002], [[2, 2, 2]]));
  await explorer.pane("system").getByRole("tab").nth(4).click();
  for (const [name, axis] of [
    ["Dimension 2", "Down"],
    ["Dimension 1", "Planes"],
  ]) {
    await page.getByRole("button", { name }).click();
    await page.getByRole("menuitem", { name: axis }).click();
  }
  await page.getByLabel("Unused planes").uncheck();
  await page.getByRole("button", { name: "Side panel" }).click();
  for (const name of ["System tree", "Topology 0"])
    await expect(page.getByRole("tab", { name })).toBeInViewport({ ratio: 0.99 });
  await page.getByLabel("Colour from minimum").check();
  await explorer.settle();
  const plot = new PlotDriver(explorer, "Topology");
  await plot.press("ArrowDown");
  expect(await plot.colorAt(await plot.cursor())).toBe("#fcf0cf");
  await expect(explorer.pane("system").locator(".legend")).toHaveText("100.00000100.00200 sec");
  await plot.press("ArrowDown", "ArrowDown", "ArrowDown");
  await plot.expectReading(/^\(0, 0, 1\) · Value 100.00200 sec/);

  await explorer.command("Colour range…");
  await page.getByLabel("To", { exact: true }).fill("100");
  await page.keyboard.press("Enter");
  await plot.press("ArrowDown");
  await expect.poll(async () => plot.colorAt(await plot.cursor())).toBe(hottest.light);
  await expect(explorer.pane("system").locator(".legend")).toHaveText("0own range100.000 sec");
});
