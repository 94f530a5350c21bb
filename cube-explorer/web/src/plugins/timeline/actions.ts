import {
  ask,
  notify,
  type Point,
  type Span,
  type TraceEntity,
  type TraceTarget,
  view,
} from "../../api";
import { splitPart } from "./part";
import { analyzeTrace, isAnalyzed, isProfiled, showProfile } from "./profile";
import {
  clearHighlight,
  highlight,
  inspect,
  inspected,
  lanes,
  sideTab,
  timeline,
  type Trace,
  update,
} from "./state";
import { pan, scaleOf, setWindow, whole, windowOf, zoom, zoomTo } from "./time";

const about = (trace: Trace) => ({
  trace: trace.path,
  lanes: lanes.value,
  view: view.value ?? undefined,
});

export const spanOf = ({ start, end }: TraceEntity): Span => [
  Math.min(start, end),
  Math.max(start, end),
];

/** Asks again for what is inspected. */
let askForInspected: () => Promise<{ entity: TraceEntity | null }>;

/** The inspected state's row in today's call tree, which a cut may have renumbered. */
export const inspectedCallRow = async () => (await askForInspected()).entity?.callRow ?? null;

export async function inspectAt(trace: Trace, at: TraceTarget | null): Promise<void> {
  if (!at) return inspect(null);
  askForInspected = () => ask("traceEntity", { ...about(trace), at });
  inspect((await askForInspected()).entity);
}

/** While the trees show a profile of the trace, they follow the range once it `isFinal`. */
export function selectRange(trace: Trace, span: Span | undefined, isFinal = true): void {
  const [from = 0, to = 0] =
    span?.map((time) => Math.round(Math.max(0, Math.min(time, whole(trace)[1])))) ?? [];
  const range: Span | undefined =
    from === to ? undefined : [Math.min(from, to), Math.max(from, to)];
  update({ range });
  if (range && sideTab.value === "details") sideTab.value = "states";
  if (isFinal && isProfiled.value) showProfile(trace, range, true);
}

export function dragRange(
  trace: Trace,
  { start, now, done }: { start: Point; now: Point; done: boolean },
): void {
  const { timeAt } = scaleOf(windowOf(trace), now.width);
  selectRange(trace, [timeAt(start.x), timeAt(now.x)], done);
}

async function goToInstance(trace: Trace, which: "next" | "previous" | "longest"): Promise<void> {
  const [[left, right], current] = [windowOf(trace), inspected.value];
  const isInSight = current && current.start <= right && current.end >= left;
  const from: Span = isInSight
    ? [current.start, current.row ?? -1]
    : [which === "next" ? left : right, -1];
  const wanted = { highlight: highlight.value!, which, from };
  const askForInstance = () => ask("traceInstance", { ...about(trace), ...wanted });
  const { entity } = await askForInstance();
  if (!entity) return notify(`There is no ${which === "longest" ? "such" : which} instance.`);
  askForInspected = askForInstance;
  inspect(entity);
  const part = (entity.end - entity.start) / (right - left);
  if (part < 0.005 || part > 0.9) zoomTo(trace, spanOf(entity), 2);
  else if (entity.start < left || entity.end > right) {
    pan(trace, (entity.start + entity.end - left - right) / 2 / (right - left));
  }
}

/** Shows the time in which the inspected wait arose, and inspects what its causer did then. */
async function goToCause(trace: Trace): Promise<void> {
  const { wait, start, end } = inspected.value!;
  const { causer, range, cause } = wait!;
  if (causer.row === null) return notify(`${causer.place} is hidden by a filter.`);
  await inspectAt(trace, { cell: { row: causer.row, range, value: cause?.id } });
  const found = inspected.value;
  zoomTo(trace, [Math.min(start, found?.start ?? start), end]);
}

const isWholeOtf2 = ({ path, properties }: Trace) =>
  splitPart(path)[0] === path &&
  properties.some(([key, text]) => key === "format" && text.startsWith("OTF2"));

function clear(trace: Trace): void {
  if (inspected.value) inspect(null);
  else if (timeline.value.range) selectRange(trace, undefined);
  else clearHighlight();
}

export interface Action {
  title: string;
  /** They work while the timeline has the focus. The first is shown. */
  keys: string[];
  group: number;
  when?: (trace: Trace) => unknown;
  run: (trace: Trace) => unknown;
}

const chosenSpan = () => (inspected.value ? spanOf(inspected.value) : timeline.value.range);
const jump = (which: "next" | "previous" | "longest", title: string, key: string): Action => ({
  title,
  keys: [key],
  group: 2,
  when: () => highlight.value,
  run: (trace) => goToInstance(trace, which),
});

export const actions = {
  zoomIn: { title: "Zoom in", keys: ["w", "+", "="], group: 0, run: (trace) => zoom(trace, 0.5) },
  zoomOut: { title: "Zoom out", keys: ["s", "-"], group: 0, run: (trace) => zoom(trace, 2) },
  earlier: {
    title: "Earlier",
    keys: ["a", "ArrowLeft"],
    group: 0,
    run: (trace) => pan(trace, -0.2),
  },
  later: { title: "Later", keys: ["d", "ArrowRight"], group: 0, run: (trace) => pan(trace, 0.2) },
  all: {
    title: "Show all time",
    keys: ["0"],
    group: 0,
    run: (trace) => setWindow(trace, whole(trace)),
  },
  fit: {
    title: "Zoom to the selection",
    keys: ["f"],
    group: 1,
    when: chosenSpan,
    run: (trace) => zoomTo(trace, chosenSpan()!),
  },
  select: {
    title: "Select the time of the details, or in sight",
    keys: ["r"],
    group: 1,
    run: (trace) => selectRange(trace, inspected.value ? spanOf(inspected.value) : windowOf(trace)),
  },
  profile: {
    title: "Show the range in the trees",
    keys: ["p"],
    group: 1,
    when: (trace) => trace.hasStates,
    run: (trace) => showProfile(trace, timeline.value.range),
  },
  analyze: {
    title: "Find the wait states",
    keys: ["y"],
    group: 1,
    when: (trace) => isWholeOtf2(trace) && !isAnalyzed.value,
    run: analyzeTrace,
  },
  cause: {
    title: "Go to the cause of the wait",
    keys: ["c"],
    group: 1,
    when: () => inspected.value?.wait,
    run: goToCause,
  },
  clear: { title: "Clear the selection", keys: ["Escape"], group: 1, run: clear },
  next: jump("next", "Next instance", "n"),
  previous: jump("previous", "Previous instance", "N"),
  longest: jump("longest", "Longest instance", "l"),
} satisfies Record<string, Action>;

export const offeredActions = (trace: Trace): Action[] =>
  Object.values<Action>(actions).filter(({ when }) => !when || when(trace));
