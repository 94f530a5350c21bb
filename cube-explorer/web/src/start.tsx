import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/ui.css";
import "./styles/shell.css";
import { effect } from "@preact/signals";
import { type ComponentChildren, render } from "preact";
import { ask, connect } from "./core/ask";
import { runShortcut } from "./core/commands";
import { attempt } from "./core/notices";
import { messageOf } from "./core/pending";
import { refreshSettings } from "./core/settings";
import { followReport, type Home, home, openReport, served, summary } from "./core/state";
import { followUrl, readUrl } from "./core/url";
import { App, Frame } from "./shell/App";
import { addShellCommands } from "./shell/commands";
import { loadBuiltInPlugins, loadPlugins } from "./shell/plugins";
import type { Transport } from "./transport";
import { Failure, Loading } from "./ui/states";

interface Start {
  home: Home;
  transport: () => Transport | Promise<Transport>;
  /** Runs before the first view is shown, once the plugins that Rust names are set up. */
  prepare?: () => unknown;
}

/** Shows the explorer in the whole document. */
export async function start(options: Start): Promise<void> {
  const host = document.body.appendChild(document.createElement("div"));
  const show = (content: ComponentChildren) => render(<Frame>{content}</Frame>, host);
  host.style.height = "100%";
  home.value = options.home;
  if (options.home !== "server")
    show(<Loading title={options.home === "page" ? "Unpacking" : "Waiting for the kernel"} />);
  try {
    connect(await options.transport());
    [served.value] = await Promise.all([ask("files", {}), attempt(refreshSettings)]);
  } catch (error) {
    return show(<Failure title="The explorer cannot start">{messageOf(error)}</Failure>);
  }
  addShellCommands();
  loadBuiltInPlugins();
  await loadPlugins(served.value.plugins);
  await options.prepare?.();
  // A link comes before the bookmark that a report opens in.
  const isLinked = options.home !== "notebook" && (await readUrl());
  if (!isLinked && served.value.open !== null) openReport({ paths: [served.value.open] });
  if (options.home !== "notebook") {
    followUrl();
    effect(() => void (document.title = `${summary.value?.title ?? "Reports"} · Cube`));
  }
  followReport();
  document.body.addEventListener("keydown", runShortcut);
  render(<App />, host);
}
