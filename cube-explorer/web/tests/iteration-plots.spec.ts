import { expect, type Explorer, test } from "./harness";
import { hottest, PlotDriver, spreadOver } from "./plots";

/** In iteration n, `work` takes n, 2n and 6n seconds on the three ranks, and the rest 10. */
async function openLoop(explorer: Explorer, title: string) {
  const children = [1, 2, 3].map((n) => ({
    name: `step ${n}`,
    values: { time: [10, 10, 10] },
    children: [{ name: "work", values: { time: [n, 2 * n, 6 * n] } }],
  }));
  await explorer.open({ ...spreadOver([0, 0, 0]), calls: [{ name: "loop", children }] });
  const tab = await explorer.tab(title);
  await expect(tab).toContainText("No loop is set");
  await tab.getByRole("button", { name: "Set as loop" }).click();
  await expect(tab.getByRole("img", { name: title })).toBeVisible();
  await explorer.settle();
  return { tab, plot: new PlotDriver(explorer, title) };
}

test("the heat map has iterations across and locations down", async ({ explorer }) => {
  const { plot } = await openLoop(explorer, "Heat map");
  await plot.press("ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight");
  await plot.expectReading(/^step 3 · Value 16.000 sec · Location .*Rank 1/);
  await plot.press("ArrowDown");
  const cell = await plot.cursor();
  expect(await plot.colorAt(cell)).toBe(hottest.light);

  await explorer.toggle("call", "step 1");
  await explorer.select("call", "work");
  await plot.click(cell);
  await expect(plot.tooltip).toContainText(/step 3Value18.000 sec.*Rank 2/);
  await plot.expectImage();
  await explorer.tab("System tree");
  await explorer.expectSelected("system", ["Rank 2"]);
});

test("the bar plot shows statistics, and keeps a plot to compare", async ({ explorer }) => {
  const { tab, plot } = await openLoop(explorer, "Bar plot");
  await plot.press("ArrowRight", "ArrowRight");
  await plot.expectReading("step 2 · Minimum 12.000 sec · Mean 16.000 sec · Maximum 22.000 sec");
  // The axis ends at 28, and the mean's colour shows between the minimum and the mean.
  const { x, y, height } = await plot.cursor();
  const colorAt = (value: number) => plot.colorAt({ x, y: y + height * (0.5 - value / 28) });
  expect(await colorAt(15.5)).toBe("#3b7dd8");
  expect(await colorAt(16.5)).not.toBe("#3b7dd8");

  await tab.getByLabel("Statistic").selectOption("Median");
  await tab.getByRole("button", { name: "Keep" }).click();
  await explorer.toggle("call", "step 1");
  await explorer.select("call", "work");
  await plot.press("ArrowRight");
  await plot.expectReading(
    "step 1 · Median 2.000 sec · Kept 1: time · whole iterations, median 12.000 sec",
  );
  await plot.expectImage();
});
