import type { RowId, View } from "../protocol";
import { ask } from "./ask";
import type { PageState } from "./state";

interface Zoom {
  row?: RowId;
  steps?: string;
}

async function upgradeView(view: View): Promise<View> {
  const { report, other, call, flat } = (await ask("upgrade", { view })).view;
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
