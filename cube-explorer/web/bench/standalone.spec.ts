/** The browser's half of bench/explorer.py for the static page: opens CUBE_REPORT, into CUBE_TIMES. */
import { writeFileSync } from "node:fs";
import { test } from "../tests/harness";

test("static page", async ({ explorer, page }) => {
  const path = explorer.export();
  const start = Date.now();
  await explorer.goToFile(path);
  await explorer.choose("Choose files", process.env.CUBE_REPORT!);
  const shown = await page.evaluate(async () => {
    const hasRows = (name: string) =>
      document.querySelector(`[aria-label='${name} tree'] [role=treeitem]`);
    do await new Promise(requestAnimationFrame);
    while (!["metric", "call", "system"].every(hasRows));
    return Date.now();
  });
  const numbers = explorer.tree("metric").locator(".number");
  const titles = await numbers.evaluateAll((cells: HTMLElement[]) =>
    cells.map(({ title }) => title),
  );
  const totals = titles.map((title) => Number.parseFloat(title.replaceAll(",", "")));
  const times = { static: [(shown - start) / 1000] };
  writeFileSync(process.env.CUBE_TIMES!, JSON.stringify({ times, totals }));
});
