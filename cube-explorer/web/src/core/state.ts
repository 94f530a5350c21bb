import { batch, computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import type { Action, Answer, Pane, ReportHandle, RowId, Summary } from "../protocol";
import type { Tree, TreeState, View } from "../protocol";
import { ask } from "./ask";
import { treePrecision } from "./format";
import { fitted, numbered } from "./keeping";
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
  /** The names behind the rows of a kept view, until it is fitted to its report. */
  pins?: unknown;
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
  linksOutside: [],
  open: null,
  trace: null,
  plugins: [],
  canWrite: false,
});

const keyOf = (report?: ReportHandle) => JSON.stringify(report ?? null);
const reportKey = computed(() => keyOf(bareView.value?.report));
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
    version: summary.value?.version,
    zeroBelow: 10 ** -treePrecision.value.zeroBelow,
  };
});

const reopenings = signal(0);

/** Opens the report anew, and fits a state to it. */
export function reopen(page: PageState): void {
  batch(() => {
    opening.value = {};
    state.value = page;
    reopenings.value++;
  });
}

export function followReport(): void {
  effect(() => {
    void reopenings.value;
    const report: ReportHandle | null = JSON.parse(reportKey.value);
    if (!report) return;
    const [files, controller] = [filesOf(report), new AbortController()];
    const open = async () => {
      // The report of a link may have come only now, as when it is dropped after a reload.
      const kept = state.peek();
      const page = kept.pins ? await fitted(kept) : kept;
      if (state.peek() === kept) state.value = page;
      return ask("summary", { report }, { signal: controller.signal });
    };
    open().then(
      (answer) => controller.signal.aborted || (opening.value = { files, summary: answer }),
      (error) => controller.signal.aborted || (opening.value = { files, error: messageOf(error) }),
    );
    return () => controller.abort();
  });
}

type OpenListener = (report: ReportHandle) => unknown;
const openListeners: OpenListener[] = [];
const startListeners: OpenListener[] = [];

/** Calls a function whenever a report is opened afresh, as opposed to through a link. */
export function onOpen(listener: OpenListener): void {
  openListeners.push(listener);
}

/** Calls a function after those of `onOpen` are done, if neither they nor the user chose a view. */
export function onPlainStart(listener: OpenListener): void {
  startListeners.push(listener);
}

async function announce(report: ReportHandle): Promise<void> {
  const opened = state.peek();
  await Promise.all(openListeners.map((listener) => listener(report)));
  if (state.peek() === opened)
    await Promise.all(startListeners.map((listener) => listener(report)));
}

/** The names in `shared` whose values are the user's work, and not part of a view. */
const lasting = new Set<string>();

/** Replaces all that is shown, apart from work that the user has not saved. */
export function showState(page: PageState): void {
  const work = Object.entries(state.peek().shared ?? {}).filter(
    ([name, value]) => lasting.has(name) && value && !page.shared?.[name],
  );
  const shared = { ...page.shared, ...Object.fromEntries(work) };
  state.value = work.length > 0 ? { ...page, shared } : page;
}

/** Shows a report from its start, or in the given state. */
export function openReport(report: ReportHandle, rest: Partial<View> = {}): void {
  const start = { order: view.peek()?.order, call: { expansion: { depth: 1 } } };
  showState({ view: { ...start, ...rest, report } });
  void attempt(() => announce(report));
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

/** The trees as they were before the last step of a report. A cut loses the state of its rows. */
const beforeStep = new Map<string, Partial<View>>();

function withUndo(action: Action, before: View, after: View): View {
  const { metric, call, flat, task } = before;
  if (action.do === "addStep") beforeStep.set(keyOf(after.report), { metric, call, flat, task });
  return action.do === "undo" ? { ...after, ...beforeStep.get(keyOf(before.report)) } : after;
}

async function apply(tree: Tree, next: NextAction, files: string): Promise<void> {
  while (files === filesKey.peek()) {
    const before = bareView.peek();
    const action = typeof next === "function" ? await next(view.peek()!) : next;
    const answer = await ask("act", { view: view.peek()!, tree, action });
    // The answer would undo whatever was changed meanwhile, so ask again in that case.
    if (before !== bareView.peek()) continue;
    change({
      view: { ...withUndo(action, before!, answer.view), zeroBelow: undefined, version: undefined },
    });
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

/**
 * A JSON value of the open view: all plugins see it by its name, and links and bookmarks hold it.
 * One that `lasts` stays when another report is opened. One that `holdsRows` is dropped when a new
 * run has renumbered them.
 */
export function shared<T>(
  name: string,
  initial: T,
  { lasts = false, holdsRows = false } = {},
): { value: T } {
  if (lasts) lasting.add(name);
  if (holdsRows) numbered.add(name);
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
