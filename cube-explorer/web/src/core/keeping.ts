/** The state of the page in a link or a bookmark, which must outlive a change of the report. */
import type { RowId, View } from "../protocol";
import { ask } from "./ask";
import { notice, notify } from "./notices";
import type { PageState } from "./state";

interface Zoom {
  row?: RowId;
  steps?: string;
}

/** The values in `shared` that hold rows by their numbers. */
export const numbered = new Set<string>();

function tell(leftOut: string[]): void {
  if (leftOut.length === 0) return;
  const more = leftOut.length > 6 ? ` and ${leftOut.length - 6} more` : "";
  const list = leftOut.slice(0, 6).join(", ");
  // A notice that the file has changed would be gone before it is read.
  const cause = notice.peek()?.kind === "info" ? `${notice.peek()!.text} ` : "";
  notify(`${cause}Left out of this view, since it no longer fits: ${list}${more}.`, "error");
}

/** Adds the names behind the rows, unless they are still there because it was never fitted. */
export async function pinned(page: PageState, version?: string): Promise<PageState> {
  if (!page.view || page.pins) return page;
  return { ...page, pins: (await ask("pin", { view: { ...page.view, version } })).pins };
}

/** A kept state with the same rows under today's numbers. The user hears what is left out. */
export async function fitted({ pins, ...page }: PageState): Promise<PageState> {
  if (!page.view) return page;
  const { view, leftOut, isRenumbered } = await ask("fit", { view: page.view, pins });
  const shared = { ...page.shared };
  if (isRenumbered && shared.subsets) leftOut.push("your named subsets");
  for (const name of isRenumbered ? numbered : []) delete shared[name];
  tell(leftOut);
  return leftOut.length > 0 || isRenumbered ? { ...page, view, shared } : page;
}

async function upgradeView(view: View): Promise<View> {
  const upgraded = await ask("upgrade", { view });
  const { report, other, call, flat } = upgraded.view;
  tell(upgraded.leftOut);
  return { ...view, report, other, call, flat };
}

const stepsOf = (view: View) => JSON.stringify(view.report.steps ?? []);

/** Brings the state in a link or a bookmark of version 1 to today's numbers of rows. */
export async function upgradeState(page: PageState): Promise<PageState> {
  const old = page.view;
  if (!old) return page;
  const view = await upgradeView(old);
  const shared = { ...page.shared };
  for (const name of ["flame.root", "sunburst.root"]) {
    const zoom = (shared[name] ?? {}) as Zoom;
    if (zoom.row === undefined || zoom.steps !== stepsOf(old)) continue;
    const isCallRow = name === "flame.root" && old.callTab !== "task";
    const moved = isCallRow && (await upgradeView({ ...old, call: { selected: [zoom.row] } }));
    shared[name] = { row: moved ? moved.call?.selected?.[0] : zoom.row, steps: stepsOf(view) };
  }
  const replaced = shared["timeline.replaced"] as View | null | undefined;
  if (replaced) shared["timeline.replaced"] = await upgradeView(replaced);
  return { ...page, view, shared };
}
