import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, tracedRun } from "./harness";

/** The texts that are cut short, or reach out of the pane or bar that holds them. */
function clipped(elements: Element[]): string[] {
  const isClipped = (element: Element) => {
    const holder = element.closest(".pane, .top-bar, .timeline")!.getBoundingClientRect();
    const isOutside = element.getBoundingClientRect().right > holder.right + 1;
    return isOutside || element.scrollWidth > element.clientWidth + 1;
  };
  return elements.filter(isClipped).map((element) => element.textContent!);
}

test("small screens show a comparison beside the side panel and the timeline", async ({
  explorer,
  page,
}, testInfo) => {
  const run = tracedRun(explorer);
  copyFileSync(join(run, "profile.cubex"), join(run, "before.cubex"));
  await explorer.view(run);
  await page.getByRole("button", { name: "Remap" }).click();
  await explorer.command("Compare with another run…");
  await page.getByRole("cell", { name: "before.cubex" }).click();
  await explorer.toggle("call", "main");
  for (const name of ["MPI_Comm_rank", "MPI_Comm_size", "MPI_Finalize"]) {
    await explorer.select("call", name);
    await explorer.command("Cut: Prune");
  }
  await explorer.tab("Advisor");

  const vital =
    ".tree-row > .number, .tree-header > *, .top-bar > :not(.sizes), .timeline-label .clip, .efficiency summary > *";
  for (const [width, height] of [
    [1280, 720],
    [1024, 768],
  ] as const) {
    await page.setViewportSize({ width, height });
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      await explorer.settle();
      await page.screenshot({ path: testInfo.outputPath(`${width}-${colorScheme}.png`) });
    }
    await expect(explorer.tree("call").getByText("A − B")).toBeInViewport({ ratio: 1 });
    expect(await page.locator(vital).evaluateAll(clipped)).toEqual([]);
    expect(await explorer.tree("call").locator(".label").evaluateAll(clipped)).toEqual([]);
  }
});
