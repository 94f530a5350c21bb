import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Locator } from "@playwright/test";
import { expect, test } from "./harness";
import { repository, sample, writeReport } from "./reports";

const python = process.env.CUBE_PYTHON ?? join(repository, "target/venv/bin/python");

const token = randomUUID();

const cells = [
  "import cube_rs\nreport = cube_rs.open('sample.cube')\nreport",
  "explorer = report.derive('twice', '2 * metric::time()').explore(height=300)\nexplorer",
  "explorer.select('twice', 4)",
  "chosen = explorer.selection\nprint(chosen.metrics, [it.name for it in chosen.calls], chosen.value)",
  "report.explore(report.scale(0.5), height=200)",
  "cube_rs.open_trace('run.paje').explore(height=500)",
  `tasks = cube_rs.open('${join(repository, "tests/stored/0.1/tasks.cubex")}').explore(height=400)\ntasks`,
  "print([it.name for it in tasks.selection.calls])",
];

function writeNotebook(folder: string): void {
  const cell = (source: string, id: number) => {
    return {
      cell_type: "code",
      id: `${id}`,
      source,
      metadata: {},
      outputs: [],
      execution_count: null,
    };
  };
  const metadata = { kernelspec: { name: "python3", display_name: "Python 3" } };
  const notebook = { cells: cells.map(cell), metadata, nbformat: 4, nbformat_minor: 5 };
  writeFileSync(join(folder, "test.ipynb"), JSON.stringify(notebook));
}

/** Under a prefix, as on JupyterHub, with none of the user's settings, and asking no other host. */
function startLab(folder: string) {
  const options = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--ServerApp.base_url=/user/me/",
    `--IdentityProvider.token=${token}`,
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
  ];
  const env = { PATH: process.env.PATH, HOME: folder };
  return spawn(python, ["-m", "jupyterlab", ...options], { cwd: folder, env });
}

async function addressOf(lab: ReturnType<typeof startLab>): Promise<URL> {
  let log = "";
  for await (const line of createInterface(lab.stderr)) {
    const [address] = /http:\/\/127\.0\.0\.1:\d+\S+\/lab/.exec(line) ?? [];
    if (address) return new URL(`${address}?token=${token}`);
    log += `${line}\n`;
  }
  throw new Error(`JupyterLab ended:\n${log}`);
}

test("in JupyterLab, Python and the explorer see each other's selections", async ({
  explorer,
  page,
}) => {
  writeReport(explorer.folder, "sample", sample());
  writeNotebook(explorer.folder);
  const trace = join(repository, "cube-explorer/tests/explorer/run.paje");
  copyFileSync(trace, join(explorer.folder, "run.paje"));
  const lab = startLab(explorer.folder);
  try {
    const address = await addressOf(lab);
    lab.stderr.resume();
    address.pathname += "/tree/test.ipynb";
    const hosts = new Set<string>();
    page.on("request", (request) => hosts.add(new URL(request.url()).host));
    await page.setViewportSize({ width: 1440, height: 3200 });
    await page.goto(address.href);
    await page.getByText("| Idle").waitFor({ timeout: 60_000 });

    const cell = (at: number) => page.locator(".jp-Notebook .jp-Cell").nth(at);
    const run = async (at: number) => {
      await cell(at).locator(".cm-content").click();
      await page.keyboard.press("Control+Enter");
    };
    const rows = (at: number, tree: string): Locator =>
      cell(at)
        .frameLocator("iframe")
        .getByRole("tree", { name: `${tree} tree` })
        .getByRole("treeitem");

    await run(0);
    await expect(rows(0, "metric")).toHaveText([/time.*3,441\.00|3,441\.00.*time/, /45/]);
    await run(1);
    await expect(rows(1, "metric")).toHaveCount(3);
    await run(2);
    await expect(rows(1, "system")).toHaveText([/3,552\.00/]);

    await rows(1, "call").getByText("solve", { exact: true }).click();
    await expect(rows(1, "system")).toHaveText([/1,332\.00/]);
    await run(3);
    await expect(cell(3).locator(".jp-OutputArea-output")).toHaveText("['twice'] ['solve'] 1332.0");
    await expect(rows(0, "system")).toHaveText([/111\.00/]);
    await run(4);
    await expect(rows(4, "call").first()).toContainText("832.50");

    await run(5);
    const timeline = cell(5).frameLocator("iframe").getByRole("tree", { name: "Timeline rows" });
    await expect(timeline.getByRole("treeitem")).toHaveText(["host", "A", "B"]);

    // Remapping numbers the regions anew.
    await run(6);
    const tasks = cell(6).frameLocator("iframe");
    await tasks.getByRole("tab", { name: "Flat" }).click();
    await rows(6, "flat").getByText("read_input()", { exact: true }).click();
    await tasks.getByRole("button", { name: "Remap" }).click();
    await tasks.getByText("Remapped").waitFor();
    await run(7);
    await expect(cell(7).locator(".jp-OutputArea-output")).toHaveText("['read_input()']");

    await page.getByRole("button", { name: "Restart the kernel", exact: true }).click();
    await page.getByRole("button", { name: "Confirm Kernel Restart" }).click();
    await expect(async () => {
      await tasks.getByRole("tab", { name: "Call tree" }).click();
      await tasks.getByRole("tab", { name: "Flat" }).click();
      await expect(tasks.getByText("Run its cell again").first()).toBeVisible({ timeout: 1000 });
    }).toPass();
    expect([...hosts].filter(Boolean)).toEqual([address.host]);
  } finally {
    lab.kill();
    await new Promise((done) => (lab.exitCode === null ? lab.once("exit", done) : done(null)));
  }
});
