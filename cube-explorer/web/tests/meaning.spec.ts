import { join } from "node:path";
import { expect, test } from "./harness";
import { repository, sample, writeReport } from "./reports";

test("the imbalance leads to its region and its thread, and shares are marked", async ({
  explorer,
}) => {
  await explorer.view(join(repository, "tests/stored/0.1/tasks.cubex"));
  await explorer.toggle("call", "timestep");
  await expect(explorer.row("call", "iteration=0").getByTitle("An estimate")).toBeVisible();
  await expect(explorer.row("call", "refine").getByTitle("An estimate")).toHaveCount(0);

  const line = (await explorer.tab("Imbalance")).getByRole("row", { name: "!$omp for" });
  await expect(line).toContainText(/2.00.*1.33.*8.00.*MPI Rank 1 . Thread 0.*4 threads/);
  await line.click();
  await explorer.expectSelected("flat", ["!$omp for @a.c:21"]);
  await explorer.tab("System tree");
  await explorer.expectSelected("system", ["Thread 0"]);
});

test("a series shows one run, and names it", async ({ explorer, page }) => {
  writeReport(explorer.folder, "a", sample());
  writeReport(explorer.folder, "b", sample(2));
  await explorer.view(explorer.folder);
  const view = { report: { paths: ["a.cube", "b.cube"], operation: "scaling" } };
  const link = Buffer.from(JSON.stringify({ view })).toString("base64url");
  await explorer.goTo(`${page.url().split("#")[0]}#v2.${link}`);
  const run = page.getByLabel("Run", { exact: true });
  await expect(run.locator("option:checked")).toHaveText("a.cube");
  await expect(explorer.row("call", "idle")).toContainText("1,776");
  await run.selectOption("b.cube");
  await expect(explorer.row("call", "idle")).toContainText("3,552");
});
