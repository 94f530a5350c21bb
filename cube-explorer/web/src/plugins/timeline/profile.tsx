import {
  act,
  ask,
  Button,
  computed,
  openReport,
  shared,
  showScreen,
  state,
  updateView,
  view,
} from "../../api";
import type { PageState, Span, View } from "../../api";
import { shownTrace, timeline, type Trace, tracePath } from "./state";
import { formatSpan } from "./time";

/** The view that a profile of the trace has replaced. */
const replaced = shared<View | null>("timeline.replaced", null, { holdsRows: true });

/** The tabs, the columns and all else that went with it. */
const replacedLayout = shared<PageState | null>("timeline.replacedLayout", null, {
  holdsRows: true,
});

const isOfTrace = computed(() => {
  const report = view.value?.report;
  return Boolean(report && !report.operation && report.paths[0] === tracePath.value);
});

/** Whether the trees show the wait states of the trace. */
export const isAnalyzed = computed(() => isOfTrace.value && Boolean(view.value?.report.waits));

/** Whether the trees show a profile of the trace. */
export const isProfiled = computed(() => isOfTrace.value && !isAnalyzed.value);

/** Changes the report, keeping the timeline as it is and the call pane as far as its names go. */
function exchange(next: View, before: View | null): void {
  const [kept, leader] = [{ ...timeline.value, trace: tracePath.value, isOpen: true }, view.value];
  const { tabs, maximized, shared: values } = state.peek();
  const restored = before ? null : replacedLayout.value;
  openReport(next.report, next);
  if (restored) state.value = { ...restored, view: state.peek().view };
  timeline.value = kept;
  replaced.value = before;
  replacedLayout.value = before && { tabs, maximized, shared: values };
  // Following a selection that the user never made would fade the timeline.
  if (before && leader?.call?.selected?.length) void act("call", { do: "follow", leader });
}

/** Shows a range of time, or all of it, in the trees, and unless `inPlace` brings them to the front. */
export function showProfile(trace: Trace, range: Span | undefined, inPlace = false): void {
  if (!isProfiled.value) return exchange({ report: { paths: [trace.path], range } }, view.value);
  updateView({ report: { ...view.value!.report, range } });
  if (!inPlace) showScreen();
}

/** Finds the wait states of the whole trace, and shows them in the trees and on the timeline. */
export async function analyzeTrace(): Promise<void> {
  const report = { paths: [tracePath.value!], waits: true };
  // If the trace is refused, the report must stay open.
  await ask("summary", { report });
  exchange({ report }, view.value);
  state.value = { ...state.peek(), tabs: { side: "patterns" } };
}

/** Says in the top bar which time the trees are about. */
export function ProfileChip() {
  if (!isOfTrace.value) return null;
  const [{ report }, trace, before] = [view.value!, shownTrace.value, replaced.value];
  const range = report.range && (trace ? formatSpan(trace, report.range) : "a range of time");
  const leave = () =>
    before ? exchange(before, null) : updateView({ report: { ...report, range: undefined } });
  return (
    <span class="chip timeline-profile">
      <span class="clip">
        {isAnalyzed.value ? "Wait states of the trace" : `Profile of ${range ?? "the whole trace"}`}
      </span>
      {(before || range) && (
        <Button
          icon="close"
          title={before ? `Back to ${before.report.paths.join(", ")}` : "Profile the whole trace"}
          onClick={leave}
        />
      )}
    </span>
  );
}
