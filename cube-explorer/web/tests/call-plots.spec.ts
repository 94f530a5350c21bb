import { expect, test } from "./harness";
import { hottest, PlotDriver, spreadOver } from "./plots";
import { type CallPath, sample, writeReport } from "./reports";

test("the flame graph puts the heaviest first, selects and zooms", async ({ explorer }) => {
  await explorer.open();
  const tab = await explorer.tab("Flame graph");
  const plot = new PlotDriver(explorer, "Flame graph");
  await plot.press("ArrowDown");
  await plot.expectReading(
    "idle · Inclusive 1,776.000 sec · Exclusive 1,776.000 sec · Width 51.61 %",
  );
  const idle = await plot.cursor();
  await plot.press("ArrowRight", "ArrowDown", "ArrowRight");
  await plot.expectReading("solve · Inclusive 666.000 sec · Exclusive 222.000 sec · Width 19.35 %");
  const solve = await plot.cursor();
  expect(solve.width / idle.width).toBeCloseTo(666 / 1776, 1);

  await tab.getByLabel("Colour", { exact: true }).selectOption("Exclusive value");
  await expect.poll(() => plot.colorAt(idle)).toBe(hottest.light);
  await tab.getByLabel("Colour", { exact: true }).selectOption("Imbalance");
  await plot.canvas.hover({ position: solve });
  await expect(plot.tooltip).toContainText("Max / mean2.70");
  await plot.click(solve);
  await explorer.expectRows("system", ["cluster 666.00"]);

  await plot.click(solve, 2);
  await plot.press("ArrowDown", "ArrowDown");
  await plot.expectReading(/^send · Inclusive 444.000 sec .* Width 66.67 %/);
  await plot.press("-", "ArrowDown");
  await plot.expectReading(/^main · Inclusive 1,665.000 sec .* Width 100.00 %/);
  await plot.expectImage();
});

test("a deep flame graph scrolls, and an empty one says why", async ({ explorer }) => {
  let call: CallPath = { name: "<b>leaf</b>", values: { time: [3] } };
  for (let depth = 0; depth < 60; depth++) call = { name: `f${depth}`, children: [call] };
  const report = spreadOver([0]);
  const metrics = [...report.metrics, { name: "unused", unit: "sec" }];
  await explorer.open({ ...report, metrics, calls: [call] });
  const tab = await explorer.tab("Flame graph");
  const plot = new PlotDriver(explorer, "Flame graph");
  await plot.canvas.hover();
  await explorer.page.mouse.wheel(0, 5000);
  await explorer.settle();
  const { height } = (await plot.canvas.boundingBox())!;
  await plot.canvas.hover({ position: { x: 50, y: 22 * Math.floor((height - 16) / 22) } });
  await expect(plot.tooltip).toContainText("<b>leaf</b>Inclusive3.000 sec");
  expect(await plot.expectSvgAlikeAt({ x: 300, y: 5 * 22 })).toContain("&lt;b&gt;leaf");
  await explorer.select("metric", "unused");
  await expect(tab).toContainText("The selected metric is zero");
});

test("the callers of a region are merged over its call paths", async ({ explorer }) => {
  await explorer.open();
  await explorer.select("call", "send");
  const tab = await explorer.tab("Callers");
  await expect(tab.locator("tbody tr")).toHaveText([
    "Callermain888.0066.67 %",
    "Callersolve444.0033.33 %",
  ]);
  const plot = new PlotDriver(explorer, "Callers and callees");
  await plot.press("ArrowUp");
  await plot.expectReading("send · Inclusive 1,332.000 sec · Exclusive 1,332.000 sec");
  const whole = await plot.cursor();
  await plot.press("ArrowUp", "ArrowRight");
  await plot.expectReading("solve · Through this caller 444.000 sec · Share 33.33 %");
  const solve = await plot.cursor();
  expect(solve.width / whole.width).toBeCloseTo(1 / 3, 1);
  await plot.click(solve);
  await explorer.expectSelected("call", ["solve"]);
  await expect(tab.locator("tbody tr")).toHaveText([
    "Callermain666.00100.00 %",
    "Calleesend444.0066.67 %",
  ]);
  await plot.expectImage();
});

test("the flame graph turns over, and colours the difference from a second run", async ({
  explorer,
  page,
}) => {
  writeReport(explorer.folder, "slower", sample(3));
  writeReport(explorer.folder, "sample", sample());
  await explorer.view(explorer.folder);
  await page.getByRole("cell", { name: "sample.cube" }).click();
  await explorer.tree("call").waitFor();
  await explorer.command("Compare with another run…");
  await page.getByRole("cell", { name: "slower.cube" }).click();
  await explorer.settle();
  const tab = await explorer.tab("Flame graph");
  await tab.getByLabel("Colour", { exact: true }).selectOption("Difference");
  await tab.getByLabel("Root at the bottom").check();
  await explorer.settle();
  const plot = new PlotDriver(explorer, "Flame graph");
  await plot.press("ArrowUp");
  await plot.expectReading(/^idle .* Other run 5,328.000 sec · Difference -3,552.000 sec/);
  const idle = await plot.cursor();
  expect(await plot.colorAt(idle)).toBe("#1f55a8");
  await plot.press("ArrowRight", "ArrowUp");
  await plot.expectReading(/^send · Inclusive 888.000 sec/);
  expect((await plot.cursor()).y).toBeLessThan(idle.y);
});
