import { effect, untracked } from "@preact/signals";
import { fileChange } from "./ask";
import { fitted, pinned, upgradeState } from "./keeping";
import { notify } from "./notices";
import { messageOf } from "./pending";
import { type PageState, reopen, state, summary } from "./state";

/** A change of `PageState` or `View` that old links cannot follow needs a new version. */
const prefix = "#v2.";
const firstPrefix = "#v1.";
/** A burst of changes, such as a held arrow key, becomes one entry in the history. */
const quietMs = 150;

export function encodeState(page: PageState): string {
  const bytes = new TextEncoder().encode(JSON.stringify(page));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return prefix + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function decodeState(hash: string): PageState | null {
  if (!hash) return null;
  try {
    if (!hash.startsWith(prefix) && !hash.startsWith(firstPrefix))
      throw new Error("unknown version");
    const text = atob(hash.slice(prefix.length).replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(text, (letter) => letter.charCodeAt(0));
    const page: PageState = JSON.parse(new TextDecoder().decode(bytes));
    if (page.view && !Array.isArray(page.view.report.paths)) throw new Error("no report");
    return page;
  } catch {
    notify("The view in this link is cut short or from another version of cube.", "error");
    return null;
  }
}

async function stateIn(hash: string): Promise<PageState | null> {
  const page = decodeState(hash);
  // If the report does not open, the panes say why.
  if (!page || !hash.startsWith(firstPrefix)) return page && fitted(page).catch(() => page);
  try {
    return await fitted(await upgradeState(page));
  } catch (error) {
    notify(`The view in this link cannot be shown: ${messageOf(error)}`, "error");
    return null;
  }
}

/** Takes the state from the address, and says whether that holds one. */
export async function readUrl(): Promise<boolean> {
  const { hash } = location;
  const page = await stateIn(hash);
  if (page && hash === location.hash) state.value = page;
  return page !== null;
}

/** Keeps the state and the address in step. */
export function followUrl(): void {
  let inAddress: PageState | undefined;
  /** The address that the state was last in step with. Any other is the user's, and is being read. */
  let known = location.hash;
  const write = async (how: "pushState" | "replaceState") => {
    const page = (inAddress = state.peek());
    // A report that does not open has no names.
    const hash = encodeState(await pinned(page, summary.peek()?.version).catch(() => page));
    if (page === inAddress && location.hash === known && hash !== known)
      history[how](null, "", (known = hash));
  };
  if (!known) history.replaceState(null, "", (known = encodeState(state.peek())));
  void write("replaceState");
  addEventListener("popstate", async () => {
    const { hash } = location;
    await readUrl();
    if (hash !== location.hash) return;
    known = hash;
    await write("replaceState");
  });
  // The address has the names of the rows as they were before the file changed.
  effect(() => {
    const change = fileChange.value;
    if (!change || !summary.peek()) return;
    untracked(() => {
      const { view = state.value.view, pins } = decodeState(known) ?? {};
      notify(`${change.message}, and was opened anew.`);
      reopen({ ...state.value, view, pins });
    });
  });
  effect(() => {
    const page = state.value;
    const timer = setTimeout(() => page === inAddress || write("pushState"), quietMs);
    return () => clearTimeout(timer);
  });
}
