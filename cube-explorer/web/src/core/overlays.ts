import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";

export interface MenuEntry {
  title: string;
  keys?: string;
  checked?: boolean;
  /** A line is drawn where it changes. */
  group?: number;
  run?: () => void;
  /** Makes it a submenu. */
  entries?: MenuEntry[];
}

export const menu = signal<{ x: number; y: number; entries: MenuEntry[] } | null>(null);
export const dialog = signal<{ title: string; body: ComponentChildren; width: number } | null>(
  null,
);

/** A click, or a place in the window. */
export type Anchor = MouseEvent | { x: number; y: number };

/** Opens a menu below the button that was clicked, or else at the pointer. */
export function showMenu(at: Anchor, entries: MenuEntry[]): void {
  const click = at instanceof MouseEvent ? at : null;
  click?.preventDefault();
  const button = (click?.target as Element | null)?.closest("button")?.getBoundingClientRect();
  const [x, y] = button ? [button.left, button.bottom + 2] : [at.x, at.y];
  menu.value = { x, y, entries };
}

export function showDialog(title: string, body: ComponentChildren, width = 440): void {
  dialog.value = { title, body, width };
}

export function closeDialog(): void {
  dialog.value = null;
}
