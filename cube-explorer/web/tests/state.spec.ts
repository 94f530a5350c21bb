import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./harness";
import { repository } from "./reports";

test("the address holds the view, and back and forward follow it", async ({ explorer, page }) => {
  await explorer.open();
  for (const label of ["solve", "idle"]) {
    const before = page.url();
    await explorer.select("call", label);
    await expect(page).not.toHaveURL(before);
  }
  await page.goBack();
  await explorer.expectRows("system", ["cluster 666.00"]);
  await page.goForward();
  await explorer.expectRows("system", ["cluster 1,776.00"]);
  await page.reload();
  await explorer.expectSelected("call", ["idle"]);

  await page.goto(page.url().replace("#v2.", "#v3."));
  await expect(page.getByRole("status")).toContainText("another version");
});

test("a bookmark outlives the server, and can be the first view", async ({ explorer, page }) => {
  await explorer.open();
  await explorer.select("call", "solve");
  await explorer.command("Add a bookmark…");
  await page.getByLabel("Name").fill("solver");
  await page.getByLabel("Open the report in this view").check();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("status")).toContainText("saved");

  await explorer.view(join(explorer.folder, "sample.cube"));
  await explorer.expectSelected("call", ["solve"]);
  await explorer.select("call", "idle");
  await explorer.command("Bookmarks…");
  await page.getByRole("cell", { name: /^solver/ }).click();
  await explorer.expectSelected("call", ["solve"]);
});

test("a link and a bookmark of release 0.1 restore their view", async ({ explorer, page }) => {
  const stored = join(repository, "tests/stored/0.1");
  const link = readFileSync(join(stored, "link.txt"), "utf8").trim();
  const expectView = async () => {
    await explorer.expectSelected("call", ["send"]);
    await explorer.expectRows("system", ["cluster -", "node0 100.00"]);
    await expect(page.getByRole("tabpanel", { name: "Info" })).toContainText("mpi");
    await expect(page.getByText("Pruned: idle")).toBeVisible();
  };
  await explorer.open();
  await explorer.goTo(page.url().split("#")[0] + link);
  await expectView();

  copyFileSync(join(stored, "sample.view.json"), join(explorer.folder, "sample.view.json"));
  await explorer.open();
  await expectView();
});

for (const release of ["0.1", "0.2"]) {
  test(`a link and a bookmark of ${release} name the same call paths among tasks`, async ({
    explorer,
    page,
  }) => {
    const stored = join(repository, "tests/stored");
    const report = join(explorer.folder, "tasks.cubex");
    copyFileSync(join(stored, "0.1/tasks.cubex"), report);
    const expectView = async () => {
      await explorer.expectSelected("call", ["finish"]);
      await expect(page.getByText("Leaf: !$omp parallel @a.c:40")).toBeVisible();
      await expect(explorer.tree("system").locator(".number")).toHaveText("4.000");
    };
    await explorer.view(report);
    const link = readFileSync(join(stored, release, "tasks-link.txt"), "utf8").trim();
    await explorer.goTo(page.url().split("#")[0] + link);
    await expectView();
    await page.reload();
    await expectView();

    copyFileSync(
      join(stored, release, "tasks.view.json"),
      join(explorer.folder, "tasks.view.json"),
    );
    await explorer.view(report);
    await expectView();
    await explorer.command("Add a bookmark…");
    await page.getByLabel("Name").fill(`added to ${release}`);
    await page.getByRole("button", { name: "Save" }).click();
    await expect(page.getByRole("status")).toContainText("saved");
    await explorer.view(report);
    await expectView();
  });
}

test("the theme, colours and precision are kept", async ({ explorer, page }) => {
  await explorer.open();
  const swatch = (label: string) => explorer.row("call", label).locator(".swatch");
  await expect(swatch("idle")).toHaveCSS("background-color", "rgb(138, 31, 80)");
  await explorer.command("Colours…");
  await page.getByLabel("Theme").selectOption({ label: "dark" });
  await page.getByLabel("Colour map").selectOption({ label: "Classic" });
  await page.getByLabel("Colour stop 3").fill("0.5");
  await page.keyboard.press("Escape");
  await explorer.command("Numbers…");
  await page.getByLabel("Decimals").first().fill("1");
  await page.keyboard.press("Tab");

  await page.reload();
  await expect(page.locator(".cube")).toHaveCSS("background-color", "rgb(22, 24, 29)");
  await expect(swatch("idle")).toHaveCSS("background-color", "rgb(255, 0, 0)");
  await expect(swatch("send")).toHaveCSS("background-color", "rgb(255, 254, 0)");
  await explorer.expectRows("system", ["cluster 111.0"]);

  await explorer.command("Colour range…");
  await page.getByLabel("To", { exact: true }).fill("888");
  await page.keyboard.press("Enter");
  await expect(swatch("send")).toHaveCSS("background-color", "rgb(255, 0, 0)");
  await expect(swatch("idle")).toHaveCSS("background-color", "rgb(58, 63, 73)");
});
