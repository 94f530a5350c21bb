import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import type { Summary, Tree } from "../src/protocol";
import { corpusReport, expect, type Explorer, test, tracedRun } from "./harness";
import { repository, sample, writeReport } from "./reports";

/** A plugin that lets the test ask what the page would. */
function askingPlugin(explorer: Explorer): string {
  const path = join(explorer.folder, "asking.js");
  writeFileSync(path, "export default { name: 'Asking', setup: (cube) => self.ask = cube.ask };");
  return path;
}

/** The start of each tree for the first and the last metric, remapped where that is offered. */
function numbersOf(page: Page, name: string): Promise<string> {
  return page.evaluate(async (path) => {
    const { ask } = self as unknown as { ask: (name: string, fields: object) => Promise<unknown> };
    const { canRemap } = (await ask("summary", { report: { paths: [path] } })) as Summary;
    const report = { paths: [path], steps: canRemap ? [{ step: "remap" }] : [] };
    const { metrics } = (await ask("summary", { report })) as Summary;
    const [expansion, answers] = [{ depth: 3 }, [] as unknown[]];
    for (const { id } of [metrics[0]!, metrics.at(-1)!]) {
      const view = {
        report,
        metric: { selected: [id] },
        call: { expansion },
        system: { expansion },
      };
      for (const tree of ["metric", "call", "flat", "system"] satisfies Tree[])
        answers.push(await ask("rows", { view, tree, first: 0, count: 30 }));
      answers.push(await ask("statistics", { view }));
    }
    // The violin's outline comes from exp(), whose last digit differs between libraries.
    return JSON.stringify(answers, (key, value) => (key === "density" ? undefined : value));
  }, name);
}

test("an exported file holds the report, its companions and plugins, and fetches nothing", async ({
  explorer,
  page,
}) => {
  const name = '<script>"&ü';
  const report = writeReport(explorer.folder, name, sample());
  writeFileSync(join(explorer.folder, "scorep.cfg"), "SCOREP_TIMER='</script>'\n");
  const plugin = join(repository, "cube-explorer/web/examples/slowest-locations.js");
  const schemes = new Set<string>();
  page.on("request", (request) => schemes.add(new URL(request.url()).protocol));
  await explorer.goToFile(explorer.export(report, "--plugin", plugin));
  await explorer.expectRows("metric", ["time 3,441.00", "visits 45"]);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`${name}.cube`);
  await expect(page.getByAltText("Cube")).toHaveAttribute("src", /^data:/);
  await explorer.select("call", "solve");
  await explorer.expectRows("system", ["cluster 666.00"]);
  await expect(await explorer.tab("Score-P")).toContainText("</script>");
  await expect(await explorer.tab("Slowest")).toContainText("600");
  await expect.poll(() => page.url()).toContain("#v2.");
  await page.reload();
  await explorer.expectSelected("call", ["solve"]);
  expect([...schemes].toSorted()).toEqual(["blob:", "file:"]);
});

test("an exported file that is cut off or damaged says so", async ({ explorer, page }) => {
  const path = explorer.export(writeReport(explorer.folder, "sample", sample()));
  const text = readFileSync(path, "utf8");
  writeFileSync(path, text.slice(0, -200));
  await explorer.goToFile(path);
  await expect(page.getByRole("alert")).toContainText("cut off");
  writeFileSync(path, `${text.slice(0, -200)}AAAA${text.slice(-196)}`);
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("damaged where it holds sample.cube");
});

test("the static page takes drops, and tells reports of one name apart", async ({
  explorer,
  page,
}) => {
  const text = (factor: number) =>
    readFileSync(writeReport(explorer.folder, "run", sample(factor)), "utf8");
  await explorer.goToFile(explorer.export());
  await expect(page.getByText("Drop a Cube report here")).toBeVisible();
  await explorer.drop("notes.txt", "no report");
  await expect(page.getByRole("alert")).toContainText("notes.txt: not a Cube report");
  await explorer.drop("run.cube", text(1));
  await explorer.expectRows("metric", ["time 3,441.00", "visits 45"]);
  const before = page.url();
  await explorer.select("call", "idle");
  await expect(page).not.toHaveURL(before);

  await expect(async () => {
    await page.reload();
    await expect(page.getByRole("alert")).toContainText("run.cube: it is not here; add it again");
  }).toPass();
  await explorer.drop("run.cube", text(1));
  await explorer.expectRows("metric", ["time 3,441.00", "visits 45"]);
  await explorer.drop("run.cube", text(2));
  await explorer.expectRows("metric", ["time 6,882.00", "visits 45"]);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("2/run.cube");
});

test("a folder brings its sources, and a file that changes is not misread", async ({
  explorer,
  page,
}) => {
  const [run, report] = [join(explorer.folder, "run"), sample()];
  mkdirSync(join(run, "src"), { recursive: true });
  Object.assign(report.calls[0]!, { file: "/build/src/main.c", lines: [1, 1] });
  writeReport(run, "profile", report);
  writeFileSync(join(run, "src/main.c"), "int main() {}\n");
  await explorer.goToFile(explorer.export());
  await explorer.choose("Choose a folder", run);
  await explorer.expectRows("metric", ["time 3,441.00", "visits 45"]);
  await expect(await explorer.tab("Source")).toContainText("int main()");

  const other = writeReport(explorer.folder, "other", sample());
  await explorer.command("Add reports…");
  await explorer.choose("Choose files", other, writeReport(explorer.folder, "third", sample()));
  await page.getByRole("cell", { name: "other.cube" }).waitFor();
  writeFileSync(other, "overwritten");
  await page.getByRole("cell", { name: "other.cube" }).click();
  await expect(page.getByRole("alert")).toContainText(/other\.cube.*has changed/);
});

test("the static page and an exported file give the server's numbers for every real report", async ({
  explorer,
  page,
}) => {
  test.slow();
  const [folder, plugin] = [corpusReport(), askingPlugin(explorer)];
  const names = readdirSync(folder).filter((name) => !name.startsWith("broken"));
  const paths = names.map((name) => join(folder, name));
  const served = new Map<string, string>();
  const expectServed = async (name: string) =>
    expect(JSON.parse(await numbersOf(page, name)), name).toEqual(JSON.parse(served.get(name)!));
  await explorer.view(folder, "--plugin", plugin);
  await page.getByRole("table", { name: "Reports" }).waitFor();
  for (const name of names) served.set(name, await numbersOf(page, name));

  await explorer.goToFile(explorer.export("--plugin", plugin));
  await explorer.choose("Choose files", ...paths);
  await page.getByRole("table", { name: "Reports" }).waitFor();
  for (const name of names) await expectServed(name);

  await page.goto("about:blank");
  await explorer.goToFile(explorer.export("--plugin", plugin, ...paths.slice(0, 8)));
  for (const name of names.slice(0, 8)) await expectServed(name);
});

test("a page shows the trace that was exported with its report, or dropped on it", async ({
  explorer,
  page,
}) => {
  const rows = page.getByRole("tree", { name: "Timeline rows" }).getByRole("treeitem");
  const trace = join(repository, "cube-explorer/tests/explorer/run.paje");
  await explorer.goToFile(explorer.export(writeReport(explorer.folder, "sample", sample()), trace));
  await expect(rows).toHaveText(["host", "A", "B"]);
  await explorer.select("call", "solve");
  await expect(page.getByRole("group", { name: "Highlight" })).toContainText("solve");

  await page.goto("about:blank");
  await explorer.goToFile(explorer.export(trace));
  await expect(rows).toHaveText(["host", "A", "B"]);
  await explorer.drop("other.paje", readFileSync(trace, "utf8").replaceAll("host", "node"));
  await expect(rows).toHaveText(["node", "A", "B"]);
});

test("a page reads OTF2 as the server does", async ({ explorer, page }) => {
  const run = tracedRun(explorer);
  const states = page.getByRole("table", { name: "States" });
  await explorer.view(run);
  await expect(states).toContainText("MPI_Waitall");
  const served = (await states.textContent())!;

  await explorer.goToFile(explorer.export(run));
  await expect(states).toHaveText(served);
  await page.goto("about:blank");
  await explorer.goToFile(explorer.export());
  await explorer.choose("Choose a folder", run);
  await expect(states).toHaveText(served);
});
