import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./harness";
import { repository, sample } from "./reports";

test("a marker that throws is named, and the trees stay", async ({ explorer, page }) => {
  const plugin = join(explorer.folder, "my marks.js");
  const lines = [
    "export default { name: 'Marks', help: '', setup(cube) {",
    "  cube.addMarker(() => { throw new Error('no colour'); });",
    "} };",
  ];
  writeFileSync(plugin, lines.join("\n"));
  await explorer.open(sample(), "--plugin", plugin);
  await expect(page.getByRole("status")).toContainText("no colour (my_marks.js:2)");
  await explorer.expectRows("system", ["cluster 111.00"]);
});

test("a double click remaps once", async ({ explorer, page }) => {
  const report = join(explorer.folder, "tasks.cubex");
  copyFileSync(join(repository, "tests/stored/0.1/tasks.cubex"), report);
  await explorer.view(report);
  const clickTwice = (button: HTMLElement) => [button.click(), button.click()];
  await page.getByRole("button", { name: "Remap" }).evaluate(clickTwice);
  await explorer.settle();
  await expect(page.locator(".chip", { hasText: "Remapped" })).toHaveCount(1);
});
