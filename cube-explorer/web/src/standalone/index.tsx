/** The explorer without a server: a static page, or an exported file. */
import { ask } from "../core/ask";
import { showScreen } from "../core/layout";
import { attempt, notify } from "../core/notices";
import { addScreen } from "../core/registry";
import { openError, openReport, reopen, served, shared, state } from "../core/state";
import { showTrace } from "../plugins/timeline/state";
import { loadPlugins } from "../shell/plugins";
import { start } from "../start";
import { droppedFiles } from "./dropped";
import { type Engine, startEngine } from "./engine";
import { fingerprintOf, type Fingerprints, folderFor } from "./naming";
import { packed } from "./packed";
import { Welcome } from "./Welcome";
import type { NamedFile } from "./worker";

let engine: Engine;
/** The files that came with the page, in the order in which they were named. */
let exported: string[] = [];
const known = new Set<string>();

const fingerprints = shared<Fingerprints>("droppedReports", {}, { lasts: true });

/** After a reload, the paths that the view in the address needs and that are not here yet. */
function missingPaths(): string[] {
  const view = openError.peek() ? state.peek().view : undefined;
  const paths = [...(view?.report.paths ?? []), ...(view?.other?.paths ?? [])];
  return paths.filter((path) => !known.has(path));
}

function handOver(files: NamedFile[]): string[] {
  for (const { path } of files) known.add(path);
  engine.add(files);
  return files.map(({ path }) => path);
}

async function addDropped(files: NamedFile[]): Promise<string[]> {
  const paths = files.map(({ path }) => path);
  if (new Set(paths).size < paths.length) {
    const added = [];
    for (const file of files) added.push(...(await addDropped([file])));
    return added;
  }
  const report = files.find(({ path }) => /\.cubex?$/i.test(path)) ?? files[0]!;
  const drop = { paths, report: report.path, fingerprint: await fingerprintOf(report.content) };
  const awaited = missingPaths().map((path) => [path, fingerprints.value[path] ?? ""]);
  const folder = folderFor(drop, known, Object.fromEntries(awaited));
  fingerprints.value = { ...fingerprints.value, [folder + drop.report]: drop.fingerprint };
  return handOver(files.map(({ path, content }) => ({ path: folder + path, content })));
}

async function show(files: NamedFile[]): Promise<void> {
  if (files.length === 0) throw new Error("That holds no files.");
  const awaited = missingPaths();
  const added = new Set(await addDropped(files));
  served.value = await ask("files", {});
  if (awaited.some((path) => added.has(path))) {
    const missing = missingPaths();
    if (missing.length > 0) notify(`This view also needs ${missing.join(" and ")}.`);
    else reopen(state.peek());
    return;
  }
  const entries = served.value.entries.filter(({ path }) => added.has(path));
  const reports = entries.filter(({ isTrace }) => !isTrace);
  if (reports.length === 1) openReport({ paths: [reports[0]!.path] });
  else if (entries.length > 1) showScreen("archive");
  else if (entries.length === 1) showTrace(entries[0]!.path);
  // Opening it tells the user what is wrong with it.
  else if (added.size === 1) openReport({ paths: [...added] });
  else throw new Error("There is no report or trace among these.");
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
  exported = handOver(files);
  return engine;
}

async function prepare(): Promise<void> {
  await loadPlugins((await packed("plugin")).map(({ content }) => URL.createObjectURL(content)));
  const reports = served.value.entries.filter(({ isTrace }) => !isTrace);
  const first = exported.find((name) => reports.some(({ path }) => path === name));
  served.value = { ...served.value, open: first ?? null };
  addScreen({
    id: "add",
    title: "Add reports",
    order: first || served.value.trace ? 1 : -1,
    component: () => <Welcome onFiles={(files) => void attempt(() => show(files))} />,
  });
  acceptDrops();
}

export const showStandalone = (): Promise<void> =>
  start({ home: "page", transport: unpackEngine, prepare });
