import type { RowId, Tree } from "../protocol";
import { focusedTree, selection } from "./layout";
import { attempt } from "./notices";
import { type Anchor, type MenuEntry, showMenu } from "./overlays";
import type { Command, CommandContext } from "./registry";
import { commands, globalCommands, inOrder, orderOf } from "./registry";
import { actionsDone, state, summary, view } from "./state";

export interface Offer extends MenuEntry {
  command: Command;
  run: () => void;
}

function contextOf(tree: Tree, pointed?: RowId): CommandContext | null {
  if (!view.value || !summary.value || state.value.screen) return null;
  const selected = selection(tree);
  const row = pointed ?? selected.at(-1) ?? 0;
  const rows = selected.includes(row) ? selected : [row];
  return { view: view.value, summary: summary.value, tree, row, rows };
}

/** The global commands, and if a report is open also the others. */
export function allCommands(hasReport = true): Command[] {
  const items = [...globalCommands.value, ...(hasReport ? commands.value : [])];
  return inOrder(items.flatMap((item) => (typeof item === "function" ? item() : item)));
}

/** The commands that can run now, each bound to its context. */
export function offers(tree = focusedTree.value, row?: RowId): Offer[] {
  const context = contextOf(tree, row);
  return allCommands(context !== null)
    .filter((command) => command.when?.(context!) ?? true)
    .map((command) => ({
      command,
      title: command.title,
      keys: command.keys,
      checked: command.checked?.(context!),
      group: Math.floor(orderOf(command) / 10),
      run: () => void attempt(() => command.run(context!)),
    }));
}

export function menuEntries(menu: Command["menu"], tree?: Tree, row?: RowId): MenuEntry[] {
  const inMenu = offers(tree, row).filter((offer) => offer.command.menu === menu);
  return inMenu.flatMap((offer): MenuEntry[] => {
    const title = offer.command.submenu;
    if (!title) return [offer];
    const entries = inMenu.filter((other) => other.command.submenu === title);
    return entries[0] === offer ? [{ title, group: offer.group, entries }] : [];
  });
}

/** Opens the context menu of a tree's row, or one of its submenus. */
export function showTreeMenu(at: Anchor, tree: Tree, row?: RowId, submenu?: string): void {
  const entries = menuEntries("tree", tree, row);
  showMenu(at, entries.find((entry) => entry.title === submenu)?.entries ?? entries);
}

function keysOf(event: KeyboardEvent): string {
  // Shift is already part of a character such as "?" or "E".
  const shift = event.shiftKey && event.key.length > 1;
  const control = event.ctrlKey || event.metaKey;
  return [control && "Ctrl", event.altKey && "Alt", shift && "Shift", event.key]
    .filter(Boolean)
    .join("+");
}

export function runShortcut(event: KeyboardEvent): void {
  const target = event.target as Element;
  if (event.defaultPrevented || target.closest("dialog, [role=menu]")) return;
  const keys = keysOf(event);
  const isTyping = target.matches("input:not([type=checkbox]), textarea, select");
  if (isTyping && !/F\d+$|^Ctrl\+[kf]$/.test(keys)) return;
  if (keys === "Ctrl+c" && getSelection()?.isCollapsed === false) return;
  const bound = () => offers().find((candidate) => candidate.keys === keys);
  const offer = bound();
  if (!offer) return;
  event.preventDefault();
  // On a slow line keys run ahead of the answers, and must act on the row that they were meant for.
  const actsOnRow = offer.command.menu === "tree" && !keys.startsWith("Ctrl");
  if (actsOnRow) void actionsDone().then(() => bound()?.run());
  else offer.run();
}
