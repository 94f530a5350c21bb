import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/ui.css";
import "./styles/shell.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { ask, connect } from "./core/ask";
import { runShortcut } from "./core/commands";
import { messageOf } from "./core/pending";
import { followReport, openReport, served, summary } from "./core/state";
import { followUrl } from "./core/url";
import { App, Frame } from "./shell/App";
import { addShellCommands } from "./shell/commands";
import { loadPlugins } from "./shell/plugins";
import type { Transport } from "./transport";
import { Failure } from "./ui/states";

/** Shows the explorer in `host`. If it `ownsPage`, it also keeps the address and the title. */
export async function start(
  host: HTMLElement,
  transport: Transport,
  { ownsPage }: { ownsPage: boolean },
): Promise<void> {
  connect(transport);
  try {
    served.value = await ask("files", {});
  } catch (error) {
    const failure = <Failure title="The explorer cannot start">{messageOf(error)}</Failure>;
    return render(<Frame>{failure}</Frame>, host);
  }
  addShellCommands();
  await loadPlugins(served.value.plugins);
  if (served.value.open !== null) openReport({ paths: [served.value.open] });
  if (ownsPage) {
    followUrl();
    effect(() => void (document.title = `${summary.value?.title ?? "Reports"} · Cube`));
  }
  followReport();
  host.addEventListener("keydown", runShortcut);
  render(<App />, host);
}
