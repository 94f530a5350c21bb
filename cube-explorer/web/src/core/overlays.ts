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

/** Opens a menu below the button that was clicked, or else at the pointer. */
export function showMenu(event: MouseEvent, entries: MenuEntry[]): void {
  event.preventDefault();
  const button = (event.target as Element).closest("button")?.getBoundingClientRect();
  const [x, y] = button ? [button.left, button.bottom + 2] : [event.clientX, event.clientY];
  menu.value = { x, y, entries };
}

export function showDialog(title: string, body: ComponentChildren, width = 440): void {
  dialog.value = { title, body, width };
}

export function closeDialog(): void {
  dialog.value = null;
}
