import { effect } from "@preact/signals";
import { notify } from "./notices";
import { messageOf } from "./pending";
import { type PageState, state } from "./state";
import { upgradeState } from "./upgrade";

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
  if (!page || !hash.startsWith(firstPrefix)) return page;
  try {
    return await upgradeState(page);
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
  const rewrite = () => history.replaceState(null, "", encodeState(state.peek()));
  rewrite();
  addEventListener("popstate", () => readUrl().then(rewrite));
  effect(() => {
    const hash = encodeState(state.value);
    if (hash === location.hash) return;
    const timer = setTimeout(
      () => hash === location.hash || history.pushState(null, "", hash),
      quietMs,
    );
    return () => clearTimeout(timer);
  });
}
