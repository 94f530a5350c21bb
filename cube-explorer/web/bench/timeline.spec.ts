/** The browser's half of bench/timeline.py: times the timeline on CUBE_TRACE, into CUBE_TIMES. */
import { writeFileSync } from "node:fs";
import type { Locator } from "@playwright/test";
import type { TraceStatistics } from "../src/protocol";
import { expect, test } from "../tests/harness";

/** The seconds from a key, or without one a click, until all answers are drawn. */
function time(target: Locator, key?: string): Promise<number> {
  return target.evaluate(async (element: HTMLElement, key) => {
    const start = performance.now();
    const isBusy = () => document.querySelector("[aria-busy=true]") !== null;
    await new Promise<void>((done) => {
      let hasAsked = false;
      const observer = new MutationObserver(() => {
        hasAsked ||= isBusy();
        if (!hasAsked || isBusy()) return;
        observer.disconnect();
        done();
      });
      observer.observe(document.body, { attributeFilter: ["aria-busy"], subtree: true });
      if (key) element.dispatchEvent(new KeyboardEvent("keydown", { key, cancelable: true }));
      else element.click();
    });
    // The canvas is drawn in the task after the next frame; reading a pixel waits for the result.
    await new Promise((done) => requestAnimationFrame(() => setTimeout(() => setTimeout(done))));
    document
      .querySelector<HTMLCanvasElement>(".timeline-plot canvas")!
      .getContext("2d")!
      .getImageData(0, 0, 1, 1);
    return (performance.now() - start) / 1000;
  }, key);
}

test.use({ viewport: { width: 1920, height: 1080 } });

test("timeline", async ({ explorer, page }) => {
  test.setTimeout(600_000);
  const statistics = page.waitForResponse(
    (response) => response.request().postDataJSON()?.ask === "traceStatistics",
    { timeout: 0 },
  );
  await explorer.view(process.env.CUBE_TRACE!);
  const { ok } = (await (await statistics).json()) as { ok: TraceStatistics };
  const rows = page.getByRole("tree", { name: "Timeline rows" });
  await expect(rows.getByRole("treeitem").first()).toBeVisible();
  const times: Record<string, number[]> = {};
  const measure = async (name: string, target: Locator, key?: string) => {
    await explorer.settle();
    (times[name] ??= []).push(await time(target, key));
  };
  const inSight = page.getByRole("group", { name: "Time in sight" });
  const descend = async (name: string, deepest = name, whole = name) => {
    while (!(await inSight.textContent())!.startsWith("10.00 ns")) await measure(name, rows, "w");
    await measure(deepest, rows, "d");
    await measure(whole, rows, "0");
  };

  await descend("middle", "deepest", "whole");
  for (const key of ["w", "w", "d"]) {
    await rows.press(key);
    await explorer.settle();
    await rows.press("r");
    await rows.press("d");
    await measure("statistics", rows, "r");
  }
  await rows.press("Escape");
  await rows.press("0");
  await measure("highlight", page.getByRole("table", { name: "States" }).getByText("MPI_Waitall"));
  await descend("highlight");
  await page.getByRole("button", { name: "Variables", exact: true }).click();
  await descend("variables");
  await page.getByRole("combobox", { name: "Grouping" }).selectOption("Group by Host");
  await descend("groups");
  await page.getByRole("combobox", { name: "Grouping" }).selectOption("No groups");

  await rows.press("p");
  await measure("callPath", explorer.row("call", "iteration").locator(".label"));
  await descend("callPath");

  const visits = ok.states.reduce((sum, state) => sum + state.visits, 0);
  const held = { states: visits, links: ok.messages.count };
  writeFileSync(process.env.CUBE_TIMES!, JSON.stringify({ times, held }));
});
