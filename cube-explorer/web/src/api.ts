/**
 * All that a plugin may use. Built-in plugins import it; a `--plugin` file gets it as the argument
 * of `setup`. docs/reference/explorer-plugins.md is the guide.
 */
import type * as api from "./api";

export interface Plugin {
  name: string;
  /** One sentence for the list of plugins. */
  help: string;
  version?: string;
  /** The user cannot turn it off. */
  essential?: boolean;
  /** Called once, before the page is first shown. */
  setup(cube: typeof api): void;
}

export const apiVersion = 1;

export type * from "./protocol";

// Reading
export { ask, useAnswer } from "./core/ask";
export { focusedTree, selection } from "./core/layout";
export { type Home, home, onOpen, onPlainStart } from "./core/state";
export { messageOf, type Pending, usePending } from "./core/pending";
export { type PageState, paneOf, type Place, served, state, summary, view } from "./core/state";

// Changing
export { showScreen, showTab, showTabFor } from "./core/layout";
export { act, openReport, select, showState, updateTree, updateView } from "./core/state";

// Contributing
export { addBarItem, addColorMap, addCommand, addMarker, addScreen, addTab } from "./core/registry";
export type { BarItem, ColorMap, ColorStop, Command, CommandContext } from "./core/registry";
export type { FooterItem, ValueRenderer } from "./core/registry";
export { addFooterItem, addGlobalCommand, addPanel, addValueRenderer } from "./core/registry";
export type { GlobalCommand, Mark, Marker, Screen, Tab, TabProps } from "./core/registry";

// Services
export { colorAt, colorInRange, colorOf, colorRanges, textColorOn } from "./core/colors";
export { showTreeMenu } from "./core/commands";
export { type Cell, download, downloadCsv, downloadJson } from "./core/files";
export { describeCompared, describeCount } from "./core/format";
export { formatNumber, formatOnScale, formatValue } from "./core/format";
export { attempt, notify } from "./core/notices";
export { closeDialog, type MenuEntry, showDialog, showMenu } from "./core/overlays";
export { fitted, pinned, upgradeState } from "./core/keeping";
export { refreshSettings, setting } from "./core/settings";
export { shared } from "./core/state";
export { theme } from "./core/theme";

// For a view that draws a tree's rows
export { setDefaultSelection } from "./core/layout";
export { footerItems, marksOf, renderValue } from "./core/registry";
export { reveal } from "./core/state";

// Components
export { Canvas, type ImageFormat, type Point, saveImage, type Surface } from "./ui/Canvas";
export { Button, Checkbox, Facts, NumberField, Select, TextField, Toolbar } from "./ui/controls";
export { FileBrowser, type Folder, pickReport } from "./ui/FileBrowser";
export { Form, showPrompt } from "./ui/Form";
export { Icon } from "./ui/Icon";
export { Legend } from "./ui/Legend";
export { SaveButton, SaveTableButton } from "./ui/saving";
export { TabStrip } from "./shell/TabStrip";
export { Path } from "./ui/svg";
export { Guard } from "./shell/Guard";
export { type Size, useSize } from "./ui/size";
export { Await, Empty, Failure, Loading } from "./ui/states";
export { Table, type TableColumn } from "./ui/Table";

// A plugin file must use the page's own Preact.
export { computed, effect, signal } from "@preact/signals";
export { Fragment, h } from "preact";
export { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
