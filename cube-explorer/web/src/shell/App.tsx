import type { ComponentChildren } from "preact";
import { unanswered } from "../core/ask";
import { showScreen } from "../core/layout";
import { notice } from "../core/notices";
import { dialog, menu } from "../core/overlays";
import { inOrder, panels, screens } from "../core/registry";
import { openError, state, summary, view } from "../core/state";
import { theme } from "../core/theme";
import { Button } from "../ui/controls";
import { Failure, Loading } from "../ui/states";
import { Dialog } from "./Dialog";
import { Guard } from "./Guard";
import { Menu } from "./Menu";
import { Panes } from "./Panes";
import { TabStrip } from "./TabStrip";
import { TopBar } from "./TopBar";

export function Frame({ children }: { children: ComponentChildren }) {
  return (
    <div class="cube" data-theme={theme.value}>
      {children}
    </div>
  );
}

function Screens() {
  const all = inOrder(screens.value);
  const shown = all.find((screen) => screen.id === state.value.screen) ?? all[0]!;
  return (
    <main class="fill">
      <header class="pane-head">
        <TabStrip tabs={all} active={shown.id} onShow={showScreen} />
        {summary.value && (
          <Button kind="quiet" icon="close" onClick={() => showScreen()}>
            Back to the report
          </Button>
        )}
      </header>
      <Guard key={shown.id}>
        <shown.component />
      </Guard>
    </main>
  );
}

function Body() {
  if (state.value.screen || !view.value) return <Screens />;
  if (openError.value !== undefined) {
    const action = <Button onClick={() => (state.value = {})}>Show all reports</Button>;
    return (
      <Failure title="This report cannot be opened" action={action}>
        {openError.value}
      </Failure>
    );
  }
  if (!summary.value) return <Loading title="Opening the report" />;
  const report = { view: view.value, summary: summary.value };
  return (
    <>
      <Panes {...report} />
      {panels.value.map((Panel, at) => (
        <Guard key={at}>
          <Panel {...report} />
        </Guard>
      ))}
    </>
  );
}

function Progress() {
  return <div class="progress" aria-busy={unanswered.value > 0} />;
}

function Overlays() {
  return (
    <>
      {dialog.value && <Dialog key={dialog.value.title} {...dialog.value} />}
      {menu.value && !dialog.value && <Menu {...menu.value} />}
      {notice.value && (
        <div class={`notice ${notice.value.kind}`} role="status">
          <span>{notice.value.text}</span>
          <Button icon="close" title="Dismiss" onClick={() => (notice.value = null)} />
        </div>
      )}
    </>
  );
}

export function App() {
  return (
    <Frame>
      <TopBar />
      <Progress />
      <Guard>
        <Body />
      </Guard>
      <Overlays />
    </Frame>
  );
}
