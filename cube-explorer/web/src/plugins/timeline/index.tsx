import "./timeline.css";
import { Button, effect, type Plugin, served } from "../../api";
import { offeredActions } from "./actions";
import { ProfileChip } from "./profile";
import { isPanelOpen, shownTrace, showTrace, tracePath, update } from "./state";
import { TimelinePanel, TimelineScreen } from "./Timeline";

const toggle = () => update({ isOpen: !isPanelOpen.value });

function Switch() {
  if (!tracePath.value) return null;
  return (
    <Button
      kind="quiet"
      icon="timeline"
      title={`${tracePath.value} (T)`}
      pressed={isPanelOpen.value}
      onClick={toggle}
    >
      Timeline
    </Button>
  );
}

/** The screen is offered once there may be a trace to show. */
const hasTraces = () =>
  Boolean(tracePath.value) || served.value.entries.some((it) => it.isTrace || it.isFolder);

export default {
  name: "Timeline",
  help: "Shows Pajé and OTF2 traces, alone or linked to a report.",
  essential: true,
  setup(cube) {
    let isOffered = false;
    effect(() => {
      if (isOffered || !hasTraces()) return;
      isOffered = true;
      cube.addScreen({ id: "timeline", title: "Timeline", order: 5, component: TimelineScreen });
    });
    cube.addPanel(TimelinePanel);
    cube.addBarItem({ order: 5, component: ProfileChip }, { order: 90, component: Switch });
    cube.addCommand({
      title: "Timeline",
      keys: "t",
      menu: "view",
      order: 11,
      when: () => Boolean(tracePath.value),
      checked: () => isPanelOpen.value,
      run: toggle,
    });
    cube.addGlobalCommand(
      {
        title: "Go to the timeline",
        keys: "5",
        when: () => shownTrace.value !== null,
        run: () => document.querySelector<HTMLElement>(".timeline-rows")?.focus(),
      },
      () => {
        const trace = shownTrace.value;
        if (!trace) return [];
        return offeredActions(trace).map(({ title, run }) => ({
          submenu: "Timeline",
          title,
          order: 75,
          run: () => run(trace),
        }));
      },
    );
    const { open, trace } = served.value;
    if (open === null && trace) showTrace(trace);
  },
} satisfies Plugin;
