import { computed, notify, setting, shared, signal, state, summary, view } from "../../api";
import type { Highlight, Lanes, Span, TraceEntity, TraceSummary } from "../../api";

/** What a link or a bookmark restores. */
interface TimelineState {
  /** In place of the report's own. */
  trace?: string;
  isOpen?: boolean;
  /** The time in sight; all by default. */
  window?: Span;
  /** The selected time. */
  range?: Span;
  lanes?: Lanes;
  /** A value, or null for nothing, is highlighted as long as the call pane has this selection. */
  lit?: { value: number | null; during: string };
}

/** An open trace. */
export type Trace = TraceSummary & { path: string };

export const timeline = shared<TimelineState>("timeline", {});

export function update(patch: Partial<TimelineState>): void {
  timeline.value = { ...timeline.value, ...patch };
}

export const tracePath = computed(() => timeline.value.trace ?? summary.value?.trace?.path);

export const isPanelOpen = computed(
  () =>
    Boolean(tracePath.value) && (timeline.value.isOpen ?? summary.value?.trace?.isSmall ?? true),
);

/** The trace whose timeline is on the screen. */
export const shownTrace = signal<Trace | null>(null);
export const inspected = signal<TraceEntity | null>(null);
/** The row that keys act on. A new object scrolls to it. */
export const cursor = signal({ row: 0 });
export const sideTab = signal("states");
export const isSideOpen = setting("timeline.side", true);
export const rowHeight = setting("timeline.rowHeight", 20);

/** Counts how often a trace was found to have changed on disk. */
export const rewrites = signal(0);

/** Reads the trace anew. Its times, rows and values are numbered anew, too. */
export function followRewrite(trace: Trace): void {
  notify(`${trace.path} has changed on disk, and was opened anew.`);
  update({ window: undefined, range: undefined, lanes: undefined, lit: undefined });
  rewrites.value++;
}

/** Shows a trace alone. */
export function showTrace(trace: string): void {
  state.value = { screen: "timeline", shared: { timeline: { trace } } };
}

export const lanes = computed(() => timeline.value.lanes ?? {});

export function updateLanes(patch: Lanes): void {
  update({ lanes: { ...lanes.value, ...patch } });
}

type IdList = "hiddenValues" | "hidden" | "flipped" | "unfolded" | "pinned";

export const isIn = (list: IdList, id: number): boolean => lanes.value[list]?.includes(id) ?? false;

export function toggleIn(list: IdList, id: number): void {
  const others = lanes.value[list]?.filter((other) => other !== id) ?? [];
  updateLanes({ [list]: isIn(list, id) ? others : [...others, id] });
}

export const hiddenTypes = (trace: Trace): number[] => lanes.value.hiddenTypes ?? trace.hiddenTypes;

export function showTypes(trace: Trace, ids: number[], isShown: boolean): void {
  const others = hiddenTypes(trace).filter((id) => !ids.includes(id));
  updateLanes({ hiddenTypes: isShown ? others : [...others, ...ids] });
}

/** What the user selected in the call pane; empty as long as that is only the default. */
const callSelection = computed(() => {
  const tree = view.value?.callTab ?? "call";
  const rows = view.value?.[tree]?.selected;
  return rows?.length ? `${tree} ${rows}` : "";
});

export const highlight = computed((): Highlight | undefined => {
  const { lit } = timeline.value;
  if (lit?.during === callSelection.value)
    return lit.value === null ? undefined : { value: lit.value };
  return callSelection.value ? { selection: view.value! } : undefined;
});

export const highlightValue = (value: number | null): void =>
  update({ lit: { value, during: callSelection.value } });

export const clearHighlight = (): void => highlightValue(null);

export function inspect(entity: TraceEntity | null): void {
  inspected.value = entity;
  if (entity) [sideTab.value, isSideOpen.value] = ["details", true];
  else if (sideTab.value === "details") sideTab.value = "states";
  if (entity?.row != null) cursor.value = { row: entity.row };
}
