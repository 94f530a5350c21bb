import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { type Browser, test as base, expect, type Locator, type Page } from "@playwright/test";
import type { Tree } from "../src/protocol";
import { corpus, type Report, repository, sample, writeReport } from "./reports";

export { expect };

/** The `cube` program under test. */
export const program = process.env.CUBE_PROGRAM ?? join(repository, "target/debug/cube");

/** Drives the page as a user does. */
export class Explorer {
  /** A fresh folder for this test's files. */
  readonly folder = mkdtempSync(join(tmpdir(), "cube-explorer-"));
  private readonly servers: ChildProcess[] = [];

  /** The id of the user who runs the servers, if it is not the tests' own. */
  user?: number;

  constructor(readonly page: Page) {}

  /** Starts `cube view ARGUMENTS` and goes to its address. */
  async view(...args: string[]): Promise<void> {
    const server = spawn(program, ["view", "--no-open", ...args], {
      env: { ...process.env, XDG_CONFIG_HOME: join(this.folder, ".config") },
      uid: this.user,
    });
    this.servers.push(server);
    let errors = "";
    server.stderr.on("data", (text) => (errors += text));
    const [address] = await Promise.race([
      once(createInterface(server.stdout), "line"),
      once(server, "close").then(() => [null]),
    ]);
    if (!address) throw new Error(`cube view ended: ${errors}`);
    await this.goTo(address);
  }

  /** Runs `cube view --export PAGE ARGUMENTS`, and gives the path of the page. */
  export(...args: string[]): string {
    const page = join(this.folder, "exported.html");
    execFileSync(program, ["view", "--export", page, ...args], { stdio: "pipe" });
    return page;
  }

  async goToFile(path: string): Promise<void> {
    await this.goTo(pathToFileURL(path).href);
    await this.page.locator(".top-bar, [role=alert]").first().waitFor();
  }

  /** Hands files, or a folder, to the page that has no server. */
  async choose(button: "Choose files" | "Choose a folder", ...paths: string[]): Promise<void> {
    const [chooser] = await Promise.all([
      this.page.waitForEvent("filechooser"),
      this.page.getByRole("button", { name: button }).click(),
    ]);
    await chooser.setFiles(paths);
  }

  async drop(name: string, content: string): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([file.content], file.name));
        return transfer;
      },
      { name, content },
    );
    await this.page.locator(".cube").dispatchEvent("drop", { dataTransfer });
    await this.linkIsWritten();
  }

  /** Waits until the address has the view, which it gets once the page has been quiet. */
  async linkIsWritten(): Promise<void> {
    await this.settle();
    await this.page.evaluate(() => new Promise((done) => setTimeout(done, 300)));
    await this.settle();
  }

  async goTo(address: string): Promise<void> {
    await this.page.goto(address);
    await this.page.locator(".cube").waitFor();
  }

  /** Writes a report, and shows it. */
  async open(report: Report = sample(), ...args: string[]): Promise<void> {
    await this.view(writeReport(this.folder, "sample", report), ...args);
    await expect(this.tree("metric").getByRole("treeitem").first()).toBeVisible();
    await this.settle();
  }

  /** Waits until every question is answered and drawn. */
  async settle(): Promise<void> {
    const isQuiet = async () => {
      for (let frame = 0; frame < 3; frame++) {
        await new Promise(requestAnimationFrame);
        if (document.querySelector("[aria-busy=true]")) return false;
      }
      return true;
    };
    await expect.poll(() => this.page.evaluate(isQuiet), { intervals: [20] }).toBe(true);
  }

  pane(place: "metric" | "call" | "system" | "side"): Locator {
    return this.page.locator(`[data-place=${place}]`);
  }

  tree(tree: Tree): Locator {
    return this.page.getByRole("tree", { name: `${tree} tree` });
  }

  /** The first row with this label. */
  row(tree: Tree, label: string): Locator {
    const has = this.page.getByText(label, { exact: true });
    return this.tree(tree).getByRole("treeitem").filter({ has }).first();
  }

  async select(tree: Tree, label: string, ...modifiers: ("Control" | "Shift")[]): Promise<void> {
    await this.row(tree, label).locator(".label").click({ modifiers });
    await this.settle();
  }

  /** Expands or collapses rows, one after the other. */
  async toggle(tree: Tree, ...labels: string[]): Promise<void> {
    for (const label of labels) {
      await this.row(tree, label).locator(".expander").click();
      await this.settle();
    }
  }

  /** Expects the rows in sight, each as its label and numbers with spaces between. */
  async expectRows(tree: Tree, rows: string[]): Promise<void> {
    const read = (items: Element[]) =>
      items.map((item) =>
        [...item.querySelectorAll(".label, .number")].map((cell) => cell.textContent).join(" "),
      );
    await expect.poll(() => this.tree(tree).getByRole("treeitem").evaluateAll(read)).toEqual(rows);
  }

  async expectSelected(tree: Tree, labels: string[]): Promise<void> {
    await expect(this.tree(tree).locator("[aria-selected=true] .label")).toHaveText(labels);
  }

  /** Runs a command by its title in the palette, such as "Pane order: Call, Metric, System". */
  async command(title: string): Promise<void> {
    await this.page.keyboard.press("Control+k");
    await this.page.getByRole("textbox", { name: "Command", exact: true }).fill(title);
    await this.page.getByRole("option").getByText(title, { exact: true }).click();
    await this.settle();
  }

  /** Shows a tab by its title, and gives its content. */
  async tab(title: string): Promise<Locator> {
    await this.command(`Show: ${title}`);
    return this.page.getByRole("tabpanel", { name: title, exact: true });
  }

  /** The titles of all tabs that the report has, plugins' too. */
  async tabTitles(): Promise<string[]> {
    await this.page.keyboard.press("Control+k");
    await this.page.getByRole("textbox", { name: "Command", exact: true }).fill("Show:");
    const options = this.page.getByRole("listbox").getByRole("option");
    await expect(options.first()).toContainText("Show: ");
    const entries = await options.allTextContents();
    await this.page.keyboard.press("Escape");
    return entries.filter((it) => it.startsWith("Show: ")).map((it) => it.slice("Show: ".length));
  }

  /** Shows each of some tabs, and gives its text and a digest of its pictures. */
  async walk(titles: string[]): Promise<Record<string, string>> {
    const contents: Record<string, string> = {};
    for (const title of titles) {
      const tab = await this.tab(title);
      await this.page.mouse.move(0, 0);
      await this.settle();
      const pictures = await tab
        .locator("canvas")
        .evaluateAll((all: HTMLCanvasElement[]) => all.map((canvas) => canvas.toDataURL()));
      const digest = createHash("sha1").update(pictures.join()).digest("hex");
      contents[title] = `${await tab.innerText()}\n${digest}`;
      const close = this.page.getByRole("button", { name: "Close the side panel" });
      if (await close.isVisible()) await close.click();
    }
    return contents;
  }

  /** The file that an action makes the browser save. */
  async download(action: () => Promise<unknown>): Promise<Buffer> {
    const [file] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return readFileSync(await file.path());
  }

  close(): void {
    for (const server of this.servers) server.kill();
    rmSync(this.folder, { recursive: true });
  }
}

/** Serves a freshly built page in place of the embedded one, which spares a build of the program. */
async function usePageFrom(folder: string, page: Page): Promise<void> {
  await page.context().route(/\/(assets\/[^/]+)?$/, async (route) => {
    const file = /assets\/.*/.exec(route.request().url())?.[0] ?? "index.html";
    await route.fulfill({ path: join(folder, file) });
  });
}

/** Playwright sets the colour scheme of each context by a command that Debian's Firefox lacks. */
function skipMediaEmulation(browser: Browser): void {
  type Session = { send(method: string, parameters: unknown): Promise<unknown> };
  type Client = { _connection: { toImpl(it: Browser): { _browserSession: Session } } };
  const session = (browser as unknown as Client)._connection.toImpl(browser)._browserSession;
  const send = session.send.bind(session);
  session.send = async (method, parameters) =>
    method === "emulation.setMediaFeaturesOverride" ? {} : send(method, parameters);
}

function turnOffAudit(): void {
  try {
    localStorage["cube.1.disabledPlugins"] ??= '["Audit"]';
  } catch {
    // A blank page and a sandboxed frame have no storage.
  }
}

/** Each test gets its own servers and folder, and fails if the page throws. */
export const test = base.extend<{ explorer: Explorer; withAudit: boolean }>({
  // Most tests start from the bare trees, as for a user who has turned that plugin off.
  withAudit: [false, { option: true }],
  browser: async ({ browser, browserName }, run) => {
    if (browserName === "firefox") skipMediaEmulation(browser);
    await run(browser);
  },
  explorer: async ({ page, withAudit }, run) => {
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    if (process.env.CUBE_PAGE) await usePageFrom(process.env.CUBE_PAGE, page);
    if (!withAudit) await page.context().addInitScript(turnOffAudit);
    const explorer = new Explorer(page);
    await run(explorer);
    explorer.close();
    expect(errors).toEqual([]);
  },
});

/** The path of a real report, or of their folder. Without them, it skips the test and says so. */
export function corpusReport(name = ""): string {
  if (!corpus) console.log(`SKIPPED "${test.info().title}": no corpus; set CUBE_CORPUS`);
  test.skip(!corpus, "no corpus");
  return join(corpus!, name);
}

/** Copies the traced heat solver and its profile into a folder of the test, and gives that. */
export function tracedRun({ folder }: Explorer): string {
  const run = join(folder, "heat");
  cpSync(corpusReport("../otf2/heat"), run, { recursive: true });
  cpSync(corpusReport("heat-traced.cubex"), join(run, "profile.cubex"));
  return run;
}
