/** The explorer inside a widget's frame. Python holds the state, where a page has its address. */
import { effect } from "@preact/signals";
import { act, state, summary, view } from "../core/state";
import { start } from "../start";
import { oneAtATime } from "../transport";
import type { Notebook } from "./widget";

const trees = ["metric", "call", "flat", "task", "system"] as const;

function followPython(notebook: Notebook): void {
  let agreed = "";
  notebook.onState = () => {
    if (notebook.state() === agreed) return;
    agreed = JSON.stringify(JSON.parse(notebook.state()));
    const before = state.peek().view;
    state.value = JSON.parse(agreed);
    const after = state.peek().view;
    // A move by nothing scrolls to what Python has selected.
    for (const tree of trees)
      if (before && String(before[tree]?.selected) !== String(after?.[tree]?.selected))
        void act(tree, { do: "move", by: 0, extend: true });
  };
  notebook.onState();
  effect(() => {
    // Until the user picks a metric, only the page knows which one it shows.
    const metric = summary.value ? view.value?.metric : state.value.view?.metric;
    const now = JSON.stringify({
      ...state.value,
      view: state.value.view && { ...state.value.view, metric },
    });
    if (now !== agreed) notebook.setState((agreed = now));
  });
}

export function showInNotebook(notebook: Notebook): Promise<void> {
  const transport = () => oneAtATime((question) => notebook.ask(question));
  return start({ home: "notebook", transport, prepare: () => followPython(notebook) });
}
