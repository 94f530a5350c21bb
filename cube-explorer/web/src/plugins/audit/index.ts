import "./audit.css";
import { act, ask, type Plugin, type ReportHandle, state, updateTree } from "../../api";
import { clearHighlight } from "../timeline/state";
import { AuditTab } from "./AuditTab";

/** Opens the audit and the hot path, unless the user has changed the view by then. */
async function startOnAnswers(report: ReportHandle): Promise<void> {
  const opened = state.peek();
  if (report.operation || opened.view?.call?.selected) return;
  const started = { ...opened, tabs: { side: "audit" } };
  state.value = started;
  // The tab would show why there is no audit, but nobody has asked for one.
  const audit = await ask("audit", { report }).catch(() => null);
  if (state.peek() !== started) return;
  if (!audit) state.value = opened;
  if (audit?.hottest == null) return;
  updateTree("call", { sort: { by: "inclusive" } });
  await act("call", { do: "select", rows: [audit.hottest] });
  // The timeline would fade all but a call path that the user never chose.
  clearHighlight();
  await act("system", { do: "expandLargest" });
}

export default {
  name: "Audit",
  help: "Tells what to fix, and opens a report on that and on its hot path.",
  setup(cube) {
    cube.addTab({ id: "audit", title: "Audit", place: "side", order: 0, component: AuditTab });
    cube.onPlainStart(startOnAnswers);
  },
} satisfies Plugin;
