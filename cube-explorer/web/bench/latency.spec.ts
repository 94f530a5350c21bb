/** The browser's half of bench/explorer.py: times the page on CUBE_REPORT, into CUBE_TIMES. */
import { writeFileSync } from "node:fs";
import type { Locator } from "@playwright/test";
import type { Rows } from "../src/protocol";
import { test } from "../tests/harness";

/** The seconds from a click on a row to the frame in which the system tree has its new numbers. */
function timeClick(row: Locator): Promise<number> {
  return row.evaluate(async (element: HTMLElement) => {
    const system = document.querySelector("[aria-label='system tree']")!;
    const start = performance.now();
    await new Promise<void>((done) => {
      const observer = new MutationObserver(() => {
        if (system.ariaBusy === "true") return;
        observer.disconnect();
        done();
      });
      observer.observe(system, { attributeFilter: ["aria-busy"] });
      element.click();
    });
    do await new Promise(requestAnimationFrame);
    while (document.querySelector("[aria-busy=true]"));
    return (performance.now() - start) / 1000;
  });
}

/** The seconds from each of some jumps of the scrollbar to the frame with other rows. */
function timeJumps(tree: Locator): Promise<number[]> {
  return tree.evaluate(async (element) => {
    const times = [];
    const firstRow = () => element.querySelector("[role=treeitem]")?.id;
    for (const share of [0.9, 0.2, 0.7, 0.4, 0.55]) {
      const [before, start] = [firstRow(), performance.now()];
      element.scrollTop = share * element.scrollHeight;
      do await new Promise(requestAnimationFrame);
      while (!firstRow() || firstRow() === before);
      times.push((performance.now() - start) / 1000);
    }
    return times;
  });
}

/** The seconds of each frame while the tree scrolls by three rows a frame. */
function timeFrames(tree: Locator): Promise<number[]> {
  return tree.evaluate(async (element) => {
    const times = [];
    for (let frame = 0; frame < 100; frame++) {
      const start = performance.now();
      const before = element.scrollTop;
      element.dispatchEvent(new WheelEvent("wheel", { deltaY: 66, cancelable: true }));
      if (element.scrollTop === before) element.scrollBy(0, 66);
      await new Promise(requestAnimationFrame);
      times.push((performance.now() - start) / 1000);
    }
    return times;
  });
}

test("latency", async ({ explorer, page }) => {
  const metricRows = page.waitForResponse(
    (response) => response.request().postDataJSON()?.tree === "metric",
  );
  const start = Date.now();
  await explorer.view(process.env.CUBE_REPORT!);
  const shown = await page.evaluate(async () => {
    const hasRows = (name: string) =>
      document.querySelector(`[aria-label='${name} tree'] [role=treeitem]`);
    do await new Promise(requestAnimationFrame);
    while (!["metric", "call", "system"].every(hasRows));
    return Date.now();
  });
  const { ok } = (await (await metricRows).json()) as { ok: Rows };
  await explorer.settle();

  const clicks = async (tree: "metric" | "call") => {
    const rows = await explorer.tree(tree).locator("[aria-level] .label").all();
    const selected = await explorer
      .tree(tree)
      .getByRole("treeitem")
      .evaluateAll((items) => items.findIndex((item) => item.ariaSelected === "true"));
    const [first] = rows.splice(selected, 1);
    const times = [];
    for (const row of rows.slice(0, 5)) times.push(await timeClick(row));
    await timeClick(first!);
    return times;
  };
  const [call, metric] = [await clicks("call"), await clicks("metric")];

  const longest = explorer.tree(process.env.CUBE_TREE === "call" ? "call" : "system");
  await longest.press("E");
  await explorer.settle();
  const [jump, frame] = [await timeJumps(longest), await timeFrames(longest)];
  const times = { first: [(shown - start) / 1000], call, metric, jump, frame };
  const totals = ok.rows.map((row) => row.absolute);
  writeFileSync(process.env.CUBE_TIMES!, JSON.stringify({ times, totals }));
});
