/** The explorer without a server: a static page, or an exported file. */
import { ask } from "../core/ask";
import { showScreen } from "../core/layout";
import { attempt } from "../core/notices";
import { addScreen } from "../core/registry";
import { openError, openReport, served, state } from "../core/state";
import { loadPlugins } from "../shell/plugins";
import { start } from "../start";
import { droppedFiles } from "./dropped";
import { type Engine, startEngine } from "./engine";
import { packed } from "./packed";
import { Welcome } from "./Welcome";
import type { NamedFile } from "./worker";

let engine: Engine;
/** The files that came with the page, in the order in which they were named. */
let exported: string[] = [];
const known = new Set<string>();

/** Score-P calls every report profile.cubex, so a second one gets a folder with a number. */
function shelve(files: NamedFile[]): string[] {
  // After a reload, a report gets back the number that the address has for it.
  const [wanted = ""] = (openError.peek() && state.peek().view?.report.paths) || [];
  const [numbered = ""] = /^\d+\//.exec(wanted) ?? [];
  let prefix = files.some(({ path }) => numbered + path === wanted) ? numbered : "";
  for (let number = 2; files.some(({ path }) => known.has(prefix + path)); number++)
    prefix = `${number}/`;
  const named = files.map(({ path, content }) => ({ path: prefix + path, content }));
  for (const { path } of named) known.add(path);
  engine.add(named);
  return named.map(({ path }) => path);
}

async function show(files: NamedFile[]): Promise<void> {
  if (files.length === 0) throw new Error("That holds no files.");
  const added = new Set(shelve(files));
  served.value = await ask("files", {});
  const before = state.peek();
  const reports = served.value.entries.map(({ path }) => path).filter((path) => added.has(path));
  if (openError.peek() && before.view?.report.paths.some((path) => added.has(path))) {
    // The page was reloaded, and its address still holds the view of this report.
    state.value = {};
    state.value = before;
  } else if (reports.length > 1) showScreen("archive");
  else if (reports.length === 1 || added.size === 1)
    openReport({ paths: [reports[0] ?? [...added][0]!] });
  else throw new Error("There is no .cubex or .cube file among these.");
}

function acceptDrops(): void {
  const mark = (isOver: boolean) => document.body.classList.toggle("dragging", isOver);
  const isOurs = (event: DragEvent) =>
    !event.defaultPrevented && event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (mark(Boolean(isOurs(event)))) event.preventDefault();
  });
  addEventListener("dragleave", () => mark(false));
  addEventListener("drop", (event) => {
    mark(false);
    if (!isOurs(event)) return;
    event.preventDefault();
    void attempt(async () => show(await droppedFiles(event.dataTransfer!)));
  });
}

async function unpackEngine(): Promise<Engine> {
  const [[wasm], files] = await Promise.all([packed("engine"), packed("file")]);
  engine = await startEngine(wasm!.content);
  exported = shelve(files);
  return engine;
}

async function prepare(): Promise<void> {
  await loadPlugins((await packed("plugin")).map(({ content }) => URL.createObjectURL(content)));
  const first = exported.find((name) => served.value.entries.some(({ path }) => path === name));
  served.value = { ...served.value, open: first ?? null };
  addScreen({
    id: "add",
    title: "Add reports",
    order: first ? 1 : -1,
    component: () => <Welcome onFiles={(files) => void attempt(() => show(files))} />,
  });
  acceptDrops();
}

export const showStandalone = (): Promise<void> =>
  start({ home: "page", transport: unpackEngine, prepare });
