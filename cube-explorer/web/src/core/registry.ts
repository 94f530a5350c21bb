import { type Signal, signal } from "@preact/signals";
import type { ComponentChildren, ComponentType } from "preact";
import type { Row, RowId, Rows, Summary, Tree, View } from "../protocol";
import type { Place } from "./state";
import { notify } from "./notices";
import { withPlace } from "./pending";

export interface TabProps {
  view: View;
  summary: Summary;
}

/** A tab is mounted only while it is shown, so a hidden one does no work. */
export interface Tab {
  id: string;
  title: string;
  place: Place;
  /** Lower numbers come first. The trees have 0 to 9; the default is 50. */
  order?: number;
  /** The tree in which this tab selects. In the call pane, showing the tab makes it count. */
  tree?: Tree;
  /** Whether the report has anything for this tab. */
  when?: (summary: Summary) => boolean;
  component: ComponentType<TabProps>;
}

/** A view that needs no open report, and takes the place of the panes. */
export interface Screen {
  id: string;
  title: string;
  order?: number;
  component: ComponentType;
}

export interface CommandContext extends TabProps {
  /** The tree that was last in focus. */
  tree: Tree;
  /** The row under the pointer in a context menu, and otherwise the latest selected one. */
  row: RowId;
  /** The selection if `row` is part of it, and otherwise only `row`. */
  rows: RowId[];
}

interface CommandOf<Context> {
  title: string;
  /** Such as "h", "Shift+F3" or "Ctrl+k". Ctrl also stands for a Mac's Command key. */
  keys?: string;
  /** `tree` is the context menu of rows. Every command is in the palette too. */
  menu?: "report" | "view" | "tree";
  submenu?: string;
  /** Lower numbers come first, and a line divides the tens. The default is 50. */
  order?: number;
  when?: (context: Context) => boolean;
  checked?: (context: Context) => boolean;
  /** If it throws or rejects, the user sees the message. */
  run: (context: Context) => unknown;
}

/** Offered while a report is open. */
export type Command = CommandOf<CommandContext>;
/** Offered with or without a report. */
export type GlobalCommand = CommandOf<unknown>;

export interface Mark {
  /** A CSS colour for a stripe on the row and for the badge. */
  color?: string;
  /** A word after the label. */
  badge?: string;
  /** `solid`: the row is collapsed over a mark. `dotted`: selecting it shows marks in the next pane. */
  frame?: "solid" | "dotted";
  /** Greys the row. */
  dim?: boolean;
}

/** Called for each row on screen, and again when a signal that it reads changes. */
export type Marker = (row: Row, tree: Tree) => Mark | null;

/** A position from 0 to 1, and a colour as "#rrggbb". */
export type ColorStop = readonly [number, string];

export interface ColorMap {
  name: string;
  /** For signed values; zero is at 0.5. */
  diverging?: boolean;
  stops: readonly ColorStop[];
  /** For the dark theme, if they differ. */
  darkStops?: readonly ColorStop[];
}

/** Something small in the top bar, shown while a report is open. */
export interface BarItem {
  order?: number;
  component: ComponentType<TabProps>;
}

/** Gives what stands in place of a row's number, whose text is passed; or null to leave it. */
export type ValueRenderer = (row: Row, tree: Tree, text: string) => ComponentChildren;

/** A line above the legend of each tree. It takes no room if it renders nothing. */
export type FooterItem = ComponentType<{ tree: Tree; view: View; rows: Rows }>;

export const tabs = signal<(Tab | ((summary: Summary) => Tab[]))[]>([]);
export const screens = signal<Screen[]>([]);
export const commands = signal<(Command | (() => Command[]))[]>([]);
export const globalCommands = signal<(GlobalCommand | (() => GlobalCommand[]))[]>([]);
export const markers = signal<Marker[]>([]);
export const colorMaps = signal<ColorMap[]>([]);
export const barItems = signal<BarItem[]>([]);
export const footerItems = signal<FooterItem[]>([]);
export const panels = signal<ComponentType<TabProps>[]>([]);
const valueRenderers = signal<ValueRenderer[]>([]);

function adder<T>(list: Signal<T[]>): (...items: T[]) => void {
  return (...items) => void (list.value = [...list.peek(), ...items]);
}

/** A function gives tabs that depend on the report, such as one for each topology. */
export const addTab = adder(tabs);
export const addScreen = adder(screens);
/** A function gives commands that come and go, such as one for each bookmark. */
export const addCommand = adder(commands);
export const addGlobalCommand = adder(globalCommands);
export const addMarker = adder(markers);
export const addColorMap = adder(colorMaps);
export const addBarItem = adder(barItems);
export const addFooterItem = adder(footerItems);
/** A view as wide as the window, below the panes. It takes no room if it renders nothing. */
export const addPanel = adder(panels);
/** The latest one that gives something wins. */
export const addValueRenderer = adder(valueRenderers);

const faulty = new WeakSet<object>();

/** Calls a plugin's function for a row. One that throws is reported once, and spoils no tree. */
function guarded<T>(hook: object, call: () => T): T | undefined {
  try {
    return call();
  } catch (error) {
    if (!faulty.has(hook))
      setTimeout(() => notify(`A plugin failed: ${withPlace(error)}`, "error"));
    faulty.add(hook);
    return undefined;
  }
}

export function renderValue(row: Row, tree: Tree, text: string): ComponentChildren {
  return valueRenderers.value.reduce<ComponentChildren>(
    (shown, render) => guarded(render, () => render(row, tree, text)) ?? shown,
    text,
  );
}

export function marksOf(row: Row, tree: Tree): Mark[] {
  return markers.value.flatMap((marker) => guarded(marker, () => marker(row, tree)) ?? []);
}

export const orderOf = (item: { order?: number }): number => item.order ?? 50;

export function inOrder<T extends { order?: number }>(items: readonly T[]): T[] {
  return items.toSorted((a, b) => orderOf(a) - orderOf(b));
}
