/** The explorer inside a widget's frame. Python holds the state, where a page has its address. */
import { effect } from "@preact/signals";
import { state, summary, view } from "../core/state";
import { start } from "../start";
import { oneAtATime } from "../transport";
import type { Notebook } from "./widget";

function followPython(notebook: Notebook): void {
  let agreed = "";
  notebook.onState = () => {
    if (notebook.state() === agreed) return;
    agreed = JSON.stringify(JSON.parse(notebook.state()));
    state.value = JSON.parse(agreed);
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
