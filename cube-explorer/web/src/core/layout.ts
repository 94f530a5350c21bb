import { batch, computed, signal } from "@preact/signals";
import type { Pane, RowId, Tree } from "../protocol";
import { inOrder, type Tab, tabs } from "./registry";
import { change, type Place, select, state, summary, updateView, view } from "./state";

export const paneOrder = computed((): Pane[] => view.value?.order ?? ["metric", "call", "system"]);

export const offeredTabs = computed(() => {
  const report = summary.value;
  if (!report) return [];
  const all = tabs.value.flatMap((tab) => (typeof tab === "function" ? tab(report) : tab));
  return inOrder(all.filter((tab) => tab.when?.(report) ?? true));
});

export const treeIn = (pane: Pane): Tree => (pane === "call" && view.value?.callTab) || pane;

/** The side panel also lists a pane's tab that was moved there. */
export function tabsIn(place: Place): Tab[] {
  const beside = state.value.tabs?.side;
  return offeredTabs.value.filter((tab) => (tab.id === beside ? "side" : tab.place) === place);
}

export function activeTab(place: Place): Tab | undefined {
  const chosen = tabsIn(place).find((tab) => tab.id === state.value.tabs?.[place]);
  if (place === "side") return chosen;
  const fits = (tab: Tab) => tab.tree === treeIn(place);
  return chosen && (!chosen.tree || fits(chosen)) ? chosen : tabsIn(place).find(fits);
}

/** Brings a tab to the front: in its own place, or in the side panel. */
export function showTab(id: string, beside = false): void {
  const tab = offeredTabs.peek().find((offered) => offered.id === id);
  if (!tab) return;
  const { tabs: before, maximized } = state.peek();
  const place = beside ? "side" : tab.place;
  const side = before?.side === id ? undefined : before?.side;
  batch(() => {
    change({
      tabs: { ...before, side, [place]: id },
      maximized: maximized === place ? place : undefined,
    });
    if (tab.tree === "call" || tab.tree === "flat" || tab.tree === "task") {
      if (tab.tree !== treeIn("call")) updateView({ callTab: tab.tree });
    }
  });
}

export function closeSide(): void {
  change({ tabs: { ...state.peek().tabs, side: undefined }, maximized: undefined });
}

/** Shows a screen, or with no id the open report again. */
export function showScreen(id?: string): void {
  change({ screen: id });
}

export const focusedPlace = signal<Place>("call");
export const focusedPane = signal<Pane>("call");

/** The tree that keys and commands act on. */
export const focusedTree = computed(() => treeIn(focusedPane.value));

/** The selected rows of a tree, the latest last. */
export function selection(tree: Tree): RowId[] {
  const selected = view.value?.[tree]?.selected;
  return selected?.length ? selected : (defaultSelections.value[tree] ?? []);
}

const defaultSelections = signal<Partial<Record<Tree, RowId[]>>>({});

/** Tells commands what Rust selects in a tree as long as the user has not. */
export function setDefaultSelection(tree: Tree, rows: RowId[]): void {
  if (String(rows) === String(defaultSelections.peek()[tree])) return;
  defaultSelections.value = { ...defaultSelections.peek(), [tree]: rows };
}

/** Shows a tab about a row, which it first selects unless it is the latest selected one. */
export async function showTabFor(id: string, tree: Tree, row: RowId): Promise<void> {
  if (selection(tree).at(-1) !== row) await select(tree, [row]);
  showTab(id);
}
