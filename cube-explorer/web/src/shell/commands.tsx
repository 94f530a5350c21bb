import { activeTab, closeSide, focusedPlace, offeredTabs, paneOrder } from "../core/layout";
import { showScreen, showTab, tabsIn } from "../core/layout";
import { notify } from "../core/notices";
import { showDialog } from "../core/overlays";
import { addCommand, addGlobalCommand, type Command, screens } from "../core/registry";
import { change, home, type Place, state, updateView } from "../core/state";
import { theme, themeChoice } from "../core/theme";
import type { Pane } from "../protocol";
import { showKeys, showPalette } from "./Palette";
import { placeNames, toggleMaximized } from "./Panes";
import { ColorSettings, NumberSettings, PluginSettings } from "./Settings";

const orders: [Pane, Pane, Pane][] = [
  ["metric", "call", "system"],
  ["metric", "system", "call"],
  ["call", "metric", "system"],
  ["call", "system", "metric"],
  ["system", "metric", "call"],
  ["system", "call", "metric"],
];

export function toggleTheme(): void {
  themeChoice.value = theme.value === "dark" ? "light" : "dark";
}

export function toggleSide(): void {
  if (activeTab("side")) closeSide();
  else showTab(tabsIn("side")[0]?.id ?? "");
}

function focusPlace(place: Place): void {
  if (state.value.maximized) change({ maximized: place });
  focusedPlace.value = place;
  const focus = () => {
    const panel = document.querySelector<HTMLElement>(`[data-place=${place}] [role=tabpanel]`);
    (panel?.querySelector<HTMLElement>("[tabindex='0']") ?? panel)?.focus();
  };
  // Once for the keys that follow at once, and again for a tab that is yet to be drawn.
  focus();
  queueMicrotask(focus);
}

function stepTab(by: number): void {
  const place = focusedPlace.value;
  const tabs = tabsIn(place);
  const next = tabs.at(
    (tabs.findIndex((tab) => tab.id === activeTab(place)?.id) + by) % tabs.length,
  );
  if (next) showTab(next.id);
  focusPlace(place);
}

function layoutCommands(): Command[] {
  const view = { menu: "view", order: 10 } as const;
  return [
    ...orders.map((order): Command => ({
      ...view,
      submenu: "Pane order",
      title: order.map((pane) => placeNames[pane]).join(", "),
      checked: () => order.join() === paneOrder.value.join(),
      run: () => updateView({ order }),
    })),
    {
      ...view,
      title: "Side panel",
      keys: "s",
      checked: () => Boolean(activeTab("side")),
      run: toggleSide,
    },
    {
      ...view,
      title: "Maximize the pane",
      keys: "z",
      checked: () => Boolean(state.value.maximized),
      run: () => toggleMaximized(focusedPlace.value),
    },
    {
      ...view,
      title: "Move the tab to the side panel",
      when: () =>
        focusedPlace.value !== "side" && (activeTab(focusedPlace.value)?.order ?? 50) >= 10,
      run: () => showTab(activeTab(focusedPlace.value)!.id, true),
    },
    ...["first", "second", "third"].map((name, at): Command => ({
      title: `Go to the ${name} pane`,
      keys: `${at + 1}`,
      run: () => focusPlace(paneOrder.value[at]!),
    })),
    {
      title: "Go to the side panel",
      keys: "4",
      when: () => Boolean(activeTab("side")),
      run: () => focusPlace("side"),
    },
    { title: "Next tab", keys: "]", run: () => stepTab(1) },
    { title: "Previous tab", keys: "[", run: () => stepTab(-1) },
  ];
}

async function copyLink(): Promise<void> {
  await navigator.clipboard.writeText(location.href);
  notify(
    home.value === "server"
      ? "Copied. The link holds the token: whoever reaches this server with it sees the reports."
      : "Copied. The link holds the view, and no report.",
  );
}

export function addShellCommands(): void {
  const settings = { menu: "view", order: 80 } as const;
  const help = { ...settings, order: 90 };
  addCommand(
    ...layoutCommands(),
    () =>
      offeredTabs.value.map(({ id, title }) => ({
        submenu: "Show",
        title,
        order: 70,
        run: () => showTab(id),
      })),
    {
      menu: "report",
      order: 60,
      title: "Copy a link to this view",
      when: () => home.value !== "notebook",
      run: copyLink,
    },
  );
  addGlobalCommand(
    () =>
      screens.value.map(({ id, title }) => ({
        menu: "report",
        order: 0,
        title: `${title}…`,
        run: () => showScreen(id),
      })),
    { ...settings, title: "Dark theme", checked: () => theme.value === "dark", run: toggleTheme },
    { ...settings, title: "Colours…", run: () => showDialog("Colours", <ColorSettings />) },
    { ...settings, title: "Numbers…", run: () => showDialog("Numbers", <NumberSettings />, 520) },
    { ...settings, title: "Plugins…", run: () => showDialog("Plugins", <PluginSettings />, 720) },
    { ...help, title: "Commands…", keys: "Ctrl+k", run: showPalette },
    { ...help, title: "Keys…", keys: "?", run: showKeys },
  );
}
