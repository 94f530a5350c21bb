/** Every tab answers for the selection that the user sees. */
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { corpusReport, expect, type Explorer, program, test } from "./harness";
import { repository, sample, writeReport } from "./reports";

async function selectRegion(explorer: Explorer, name: string, ...keys: "Control"[]) {
  await explorer.tab("Flat");
  await explorer.select("flat", name, ...keys);
}

test("no tab answers for the hidden call tree while the flat view chooses", async ({
  explorer,
}) => {
  await explorer.view(join(repository, "tests/stored/0.1/tasks.cubex"));
  await explorer.row("call", "timestep").waitFor();
  const ofCallPane = await explorer.pane("call").getByRole("tab").allTextContents();
  const titles = (await explorer.tabTitles()).filter((title) => !ofCallPane.includes(title));
  expect(titles).toEqual(expect.arrayContaining(["Advisor", "Callers", "Heat map"]));

  const walkWith = async (hidden: string) => {
    await explorer.tab("Call tree");
    await explorer.select("call", hidden);
    await selectRegion(explorer, "!$omp for @a.c:21");
    return explorer.walk(titles);
  };
  expect(await walkWith("timestep")).toEqual(await walkWith("refine"));
});

test("the advisor and the callers follow the flat view", async ({ explorer, page }) => {
  await explorer.view(corpusReport("heat-4x2.cubex"));
  await explorer.row("call", "main").waitFor();
  await selectRegion(explorer, "iteration");
  const advisor = await explorer.tab("Advisor");
  await expect(advisor.locator(".subject")).toHaveText("iteration");
  await expect(advisor.getByLabel("Parallel efficiency", { exact: true })).toContainText("0.27");

  await selectRegion(explorer, "fibonacci");
  const callers = await explorer.tab("Callers");
  await expect(callers.locator(".toolbar")).toContainText("0.000123 sec");
  await expect(callers.getByRole("row", { name: /Caller.*omp task/ }).first()).toContainText("62");
  await explorer.tab("Tasks");
  await explorer.select("task", "TASKS");
  await expect(callers.getByRole("heading")).toHaveText("TASKS");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the plots of iterations follow the flat view, and name it", async ({ explorer }) => {
  await explorer.view(corpusReport("heat-iterations.cubex"));
  await explorer.row("call", "main").waitFor();
  await selectRegion(explorer, "MPI_Allreduce");
  for (const title of ["Heat map", "Bar plot"])
    await expect(await explorer.tab(title)).toContainText("Time · MPI_Allreduce, in sec");
});

test("regions and call paths that overlap count once", async ({ explorer, page }) => {
  await explorer.open();
  await selectRegion(explorer, "main");
  await explorer.select("flat", "solve", "Control");
  await explorer.expectRows("system", ["cluster 1,665.00"]);

  await explorer.tab("Call tree");
  await explorer.command("Find…");
  await page.getByRole("textbox", { name: "Find" }).fill("main|s");
  await explorer.command("Matches: Select all");
  await explorer.command("Cut: Set as root");
  await explorer.expectRows("metric", ["time 1,665.00", "visits 30"]);
});

test("a filter is scored on the raw report, and cube score reads it back", async ({
  explorer,
  page,
}) => {
  const report = corpusReport("heat-4x2.cubex");
  await explorer.view(report);
  await explorer.row("call", "main").waitFor();
  const tab = await explorer.tab("Filter");
  for (const name of ["stencil", "fibonacci"]) await tab.getByLabel(`Keep ${name}`).click();
  const sizes = tab.getByLabel("Estimate").locator("dd");
  await expect(sizes.first()).toHaveText("39.2 KiB of 7.5 MiB");
  await page.getByRole("button", { name: "Remap" }).click();
  await explorer.settle();
  await expect(sizes.first()).toHaveText("39.2 KiB of 7.5 MiB");

  const saved = join(explorer.folder, "saved.filter");
  const save = () => tab.getByRole("button", { name: "Save filter" }).click();
  writeFileSync(saved, await explorer.download(save));
  const score = execFileSync(program, ["score", "-f", saved, report], { encoding: "utf8" });
  expect(score).toMatch(/size of event trace: +40kB/);
  const [, megabytes] = /SCOREP_TOTAL_MEMORY\): +(\d+)MB/.exec(score)!;
  await expect(sizes.last().locator("strong")).toHaveText(`${megabytes}MB`);
});

test("a call of MPI gets no rule, since Score-P would ignore it", async ({ explorer, page }) => {
  await explorer.view(join(repository, "tests/stored/0.1/tasks.cubex"));
  await explorer.select("call", "MPI_Init_thread");
  await explorer.command("Score-P filter: Exclude this region");
  await expect(page.getByRole("status")).toContainText("cannot filter this kind");
});

test("undoing a remapping undoes it in both runs", async ({ explorer, page }) => {
  await explorer.view(join(repository, "tests/stored/0.1/tasks.cubex"));
  await page.getByRole("button", { name: "Remap" }).click();
  await explorer.command("Compare with another run…");
  await page.getByRole("cell", { name: "tasks.cubex" }).click();
  await explorer.settle();
  await explorer.command("Undo the last change");
  await expect(explorer.row("call", "timestep").locator(".number").last()).toHaveText("1.00");
  await expect(page.getByText(/[AB] only/)).toHaveCount(0);
});

test("the footer of a peer distribution gives both of its ends", async ({ explorer }) => {
  await explorer.view(writeReport(explorer.folder, "even", { ...sample(), threads: [1, 1, 1] }));
  await explorer.toggle("system", "cluster", "node0");
  await explorer.select("system", "Rank 1");
  const pane = explorer.pane("system");
  await pane.getByLabel("Value mode").first().selectOption({ label: "Peer distribution" });
  await expect(pane.locator(".legend")).toContainText(
    "9.091 % (10.000 sec, between 1.000 sec and 100.000 sec)",
  );
});
