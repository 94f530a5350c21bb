/** The main flow, in each browser and in the places where clusters put a server. */
import { once } from "node:events";
import { chmodSync, copyFileSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, type Explorer, test } from "./harness";
import { repository, sample, writeReport } from "./reports";

/** The arguments for two runs and a trace. */
function writeRuns({ folder }: Explorer): string[] {
  const trace = join(folder, "run.paje");
  copyFileSync(join(repository, "cube-explorer/tests/explorer/run.paje"), trace);
  return [writeReport(folder, "a", sample()), trace, writeReport(folder, "b", sample(2))];
}

async function expectMainFlow(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  await explorer.expectRows("metric", ["time 3,441.00", "visits 45"]);
  await explorer.select("call", "solve");
  await explorer.expectRows("system", ["cluster 666.00"]);
  await expect(page.getByRole("table", { name: "States" })).toContainText("solve");
  await expect(page.getByRole("group", { name: "Highlight" })).toContainText("solve");
  await expect(await explorer.tab("Flame graph")).toContainText("Click to select");
  await explorer.tab("Call tree");
  await explorer.command("Cut: Set as root");
  await explorer.command("Compare with another run…");
  await page.getByRole("cell", { name: "b.cube" }).click();
  const compared = ["time 666.00 0.50", "visits 15 1.00"];
  await explorer.expectRows("metric", compared);
  await explorer.linkIsWritten();
  await page.reload();
  await explorer.expectRows("metric", compared);
}

test("with the usual port taken, behind a proxy's prefix", async ({ explorer, page }) => {
  const runs = writeRuns(explorer);
  await explorer.view(...runs);
  const taken = new URL(page.url()).port;
  await explorer.view(...runs);
  const { port, pathname } = new URL(page.url());
  expect(port).not.toBe(taken);

  const prefix = "/user/me/proxy";
  const proxy = createServer(({ method, headers, url }, response) => {
    const options = { host: "127.0.0.1", port, method, headers, path: url!.slice(prefix.length) };
    const forwarded = request(options, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    response.req.pipe(forwarded.on("error", () => response.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  try {
    await explorer.goTo(
      `http://127.0.0.1:${(proxy.address() as AddressInfo).port}${prefix}${pathname}`,
    );
    await expectMainFlow(explorer);
  } finally {
    proxy.close().closeAllConnections();
  }
});

test("on a read-only folder", async ({ explorer, page }) => {
  const runs = writeRuns(explorer);
  // No folder is read-only for root.
  const nobody = 65534;
  if (process.getuid!() === 0) explorer.user = nobody;
  chmodSync(explorer.folder, 0o555);
  try {
    await explorer.view(...runs);
    await expectMainFlow(explorer);
    await explorer.command("Add a bookmark…");
    await page.getByLabel("Name").fill("mine");
    await page.getByRole("button", { name: "Save", exact: true }).click();
    await expect(page.getByRole("alert")).toContainText("a.view.json: Permission denied");
    await expect(page.getByLabel("Name")).toHaveValue("mine");
  } finally {
    chmodSync(explorer.folder, 0o755);
  }
});

test("without a server", async ({ explorer }) => {
  await explorer.goToFile(explorer.export(...writeRuns(explorer)));
  await expectMainFlow(explorer);
});
