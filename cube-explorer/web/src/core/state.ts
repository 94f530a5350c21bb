import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import type { Action, Answer, Pane, ReportHandle, RowId, Summary } from "../protocol";
import type { Tree, TreeState, View } from "../protocol";
import { ask } from "./ask";
import { treePrecision } from "./format";
import { attempt } from "./notices";
import { messageOf } from "./pending";

/** One of the three panes, or the panel beside them. */
export type Place = Pane | "side";

/** All that a link or a bookmark restores. */
export interface PageState {
  view?: View;
  /** The id of the screen that is shown in place of the panes. */
  screen?: string;
  /** The id of each place's active tab. The side panel is closed if it has none. */
  tabs?: Partial<Record<Place, string>>;
  maximized?: Place;
  shared?: Record<string, unknown>;
}

export const state = signal<PageState>({});

export function change(patch: Partial<PageState>): void {
  state.value = { ...state.peek(), ...patch };
}

const bareView = computed(() => state.value.view);

/** Where the numbers come from: `cube view`, WebAssembly in the page itself, or a kernel. */
export type Home = "server" | "page" | "notebook";
export const home = signal<Home>("server");

/** What the program was started on. */
export const served = signal<Answer<"files">>({
  entries: [],
  open: null,
  plugins: [],
  canWrite: false,
});

const reportKey = computed(() => JSON.stringify(bareView.value?.report ?? null));
const filesOf = (report?: ReportHandle) => JSON.stringify([report?.paths, report?.operation]);
const filesKey = computed(() => filesOf(bareView.value?.report));
const opening = signal<{ files?: string; summary?: Summary; error?: string }>({});
// A step keeps the summary before it on screen, so that the panes stay in place meanwhile.
const opened = computed(() => (opening.value.files === filesKey.value ? opening.value : {}));

/** Of the open report; null while it loads. */
export const summary = computed(() => opened.value.summary ?? null);
export const openError = computed(() => opened.value.error);

/** Score-P lists visits first, but people come for the time. */
function firstView(report: Summary | null): Partial<View> {
  const time = report?.metrics.find(({ name }) => name === "time");
  return time ? { metric: { selected: [time.id] } } : {};
}

/** What is open, selected and expanded; null while no report is open. */
export const view: ReadonlySignal<View | null> = computed(() => {
  if (!bareView.value) return null;
  return {
    ...firstView(summary.value),
    ...bareView.value,
    zeroBelow: 10 ** -treePrecision.value.zeroBelow,
  };
});

export function followReport(): void {
  effect(() => {
    const report: ReportHandle | null = JSON.parse(reportKey.value);
    if (!report) return;
    const [files, controller] = [filesOf(report), new AbortController()];
    ask("summary", { report }, { signal: controller.signal }).then(
      (answer) => controller.signal.aborted || (opening.value = { files, summary: answer }),
      (error) => controller.signal.aborted || (opening.value = { files, error: messageOf(error) }),
    );
    return () => controller.abort();
  });
}

const openListeners: ((report: ReportHandle) => void)[] = [];

/** Calls a function whenever a report is opened afresh, as opposed to through a link. */
export function onOpen(listener: (report: ReportHandle) => void): void {
  openListeners.push(listener);
}

/** Shows a report from its start, or in the given state. */
export function openReport(report: ReportHandle, rest: Partial<View> = {}): void {
  const start = { order: view.peek()?.order, call: { expansion: { depth: 1 } } };
  state.value = { view: { ...start, ...rest, report } };
  for (const listener of openListeners) listener(report);
}

export function updateView(patch: Partial<View>): void {
  const current = state.peek().view;
  if (current) change({ view: { ...current, ...patch } });
}

export function updateTree(tree: Tree, patch: Partial<TreeState>): void {
  updateView({ [tree]: { ...view.peek()?.[tree], ...patch } });
}

export const paneOf = (tree: Tree): Pane => (tree === "flat" || tree === "task" ? "call" : tree);

/** The latest action's tree, and the position that it should scroll to. */
export const reveal = signal<{ tree: Tree; position: number } | null>(null);

const staysInPlace = /^(toggle|expand|collapse|expandAll|hideBelow|showChildren)$/;
let actions: Promise<unknown> = Promise.resolve();

/** A function decides on the action only when those before it are done. */
type NextAction = Action | ((view: View) => Promise<Action>);

async function apply(tree: Tree, next: NextAction, files: string): Promise<void> {
  while (files === filesKey.peek()) {
    const before = bareView.peek();
    const action = typeof next === "function" ? await next(view.peek()!) : next;
    const answer = await ask("act", { view: view.peek()!, tree, action });
    // The answer would undo whatever was changed meanwhile, so ask again in that case.
    if (before !== bareView.peek()) continue;
    change({ view: { ...answer.view, zeroBelow: undefined } });
    if (!staysInPlace.test(action.do)) reveal.value = { tree, position: answer.cursor };
    return;
  }
}

/** Selects, expands, cuts and so on, in the order of the calls. A refusal is shown, and gives false. */
export function act(tree: Tree, action: NextAction): Promise<boolean> {
  const files = filesKey.peek();
  const done = actions.then(() => attempt(() => apply(tree, action, files)));
  actions = done;
  return done;
}

export const actionsDone = (): Promise<unknown> => actions;

export function select(tree: Tree, rows: RowId[], toggle = false): Promise<boolean> {
  return act(tree, { do: "select", rows, toggle });
}

/** A JSON value of the open view: all plugins see it by its name, and links and bookmarks hold it. */
export function shared<T>(name: string, initial: T): { value: T } {
  const current = computed(() => (state.value.shared?.[name] ?? initial) as T);
  return {
    get value() {
      return current.value;
    },
    set value(value) {
      change({ shared: { ...state.peek().shared, [name]: value } });
    },
  };
}
