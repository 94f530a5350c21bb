import { menuEntries } from "../core/commands";
import { activeTab } from "../core/layout";
import { showDialog, showMenu } from "../core/overlays";
import { barItems, inOrder, type TabProps } from "../core/registry";
import { state, summary, view } from "../core/state";
import { Button, Facts } from "../ui/controls";
import { toggleSide, toggleTheme } from "./commands";
import { Guard } from "./Guard";
import logo from "./logo.svg?inline";
import { Keys } from "./Menu";
import { showPalette } from "./Palette";

function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString("en-US")} ${number === 1 ? noun : plural}`;
}

function ReportItems(props: TabProps) {
  const { title, callPaths, processes, locations, warnings, attributes } = props.summary;
  const sizes = [
    count(callPaths, "call path"),
    count(processes, "process", "processes"),
    count(locations, "location"),
  ].join(" · ");
  const facts = [
    ["Files", props.view.report.paths.join("\n")] as const,
    ["Size", sizes] as const,
    ...warnings.map((warning) => ["Warning", warning] as const),
    ...attributes,
  ];
  const about = () =>
    showDialog(
      title,
      <div class="scroll padded">
        <Facts facts={facts} />
      </div>,
      720,
    );
  return (
    <>
      <h1 class="clip">
        <button type="button" class="sorter" title="About this report" onClick={about}>
          {title}
        </button>
      </h1>
      <span class="muted clip sizes">{sizes}</span>
      {warnings.length > 0 && (
        <Button icon="alert" onClick={about}>
          {count(warnings.length, "warning")}
        </Button>
      )}
      {inOrder(barItems.value).map((item, at) => (
        <Guard key={at}>
          <item.component {...props} />
        </Guard>
      ))}
    </>
  );
}

export function TopBar() {
  const report = !state.value.screen &&
    view.value &&
    summary.value && { view: view.value, summary: summary.value };
  return (
    <header class="top-bar">
      <img src={logo} alt="Cube" width={16} height={16} />
      <nav class="inline">
        <Button kind="quiet" onClick={(event) => showMenu(event, menuEntries("report"))}>
          Report
        </Button>
        <Button kind="quiet" onClick={(event) => showMenu(event, menuEntries("view"))}>
          View
        </Button>
      </nav>
      {report && <ReportItems {...report} />}
      <span class="spacer" />
      <Button kind="quiet" icon="search" onClick={showPalette}>
        Commands <Keys keys="Ctrl+k" />
      </Button>
      <Button icon="theme" title="Switch between light and dark" onClick={toggleTheme} />
      {report && (
        <Button
          icon="side"
          title="Side panel (S)"
          pressed={Boolean(activeTab("side"))}
          onClick={toggleSide}
        />
      )}
    </header>
  );
}
