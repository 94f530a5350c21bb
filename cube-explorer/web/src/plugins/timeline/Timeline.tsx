import type { ComponentChildren } from "preact";
import {
  attempt,
  Button,
  Failure,
  FileBrowser,
  Loading,
  openReport,
  setting,
  showScreen,
  Toolbar,
} from "../../api";
import { useAnswer, useEffect, useMemo, view } from "../../api";
import { clamp } from "../plotting/scene";
import { type Action, actions, offeredActions } from "./actions";
import { Chart } from "./Chart";
import { Controls, StatusBar } from "./Controls";
import { choosePart } from "./part";
import { Side } from "./Side";
import {
  cursor,
  inspect,
  isPanelOpen,
  isSideOpen,
  lanes,
  rewrites,
  shownTrace,
  type Trace,
  tracePath,
  update,
} from "./state";

/** The panel's part of the window's height. */
const panelShare = setting("timeline.panelShare", 0.52);

/** The ruler takes no focus, and the keys must work on the range that was just dragged on it. */
function keepKeys({ target, currentTarget }: PointerEvent): void {
  if (!(target as Element).closest(".timeline-ruler, .timeline-overview")) return;
  (currentTarget as Element).querySelector<HTMLElement>(".timeline-rows")?.focus();
}

/** Letters act on the timeline from any of its controls. Otherwise they would go to the trees. */
function runLetter(event: KeyboardEvent): void {
  const { key, target, ctrlKey, metaKey, altKey, defaultPrevented } = event;
  const isTyping = (target as Element).matches("input:not([type=checkbox]), select");
  const trace = shownTrace.value;
  if (!trace || key.length > 1 || isTyping || ctrlKey || metaKey || altKey || defaultPrevented)
    return;
  const action = Object.values<Action>(actions).find(({ keys }) => keys.includes(key));
  if (action) event.preventDefault();
  if (action && offeredActions(trace).includes(action)) void attempt(() => action.run(trace));
}

function Loaded({ trace, children }: { trace: Trace; children: ComponentChildren }) {
  useEffect(() => {
    [shownTrace.value, cursor.value] = [trace, { row: 0 }];
    return () => void (shownTrace.value = null);
  }, [trace]);
  // Other lanes number the rows anew.
  const arrangement = JSON.stringify(lanes.value);
  useEffect(() => inspect(null), [trace, arrangement]);
  return (
    <>
      <Controls trace={trace}>{children}</Controls>
      <div class="timeline-body" onPointerUp={keepKeys}>
        <Chart trace={trace} />
        {isSideOpen.value && <Side trace={trace} />}
      </div>
      <StatusBar trace={trace} />
    </>
  );
}

/** `children` are buttons for the end of the toolbar. */
function Timeline({ path, children }: { path: string; children?: ComponentChildren }) {
  const { value, error } = useAnswer("trace", { trace: path });
  const trace = useMemo(() => value && { ...value, path }, [value, path]);
  if (trace) return <Loaded trace={trace}>{children}</Loaded>;
  return (
    <>
      {children && (
        <Toolbar>
          <span class="spacer" />
          {children}
        </Toolbar>
      )}
      {error ? (
        <Failure
          title="This trace cannot be opened"
          action={
            <Button kind="primary" onClick={() => choosePart(path)}>
              Open a range of time or some ranks…
            </Button>
          }
        >
          {error}
        </Failure>
      ) : (
        <Loading title={`Reading ${path}`} />
      )}
    </>
  );
}

export function TimelineScreen() {
  const path = tracePath.value;
  if (path)
    return (
      <section class="timeline fill" aria-label="Timeline" onKeyDown={runLetter}>
        <Timeline key={`${path} ${rewrites.value}`} path={path} />
      </section>
    );
  return (
    <div class="archive fill">
      <p class="padded muted">
        Choose a trace{view.value && " to link with the report"}: a .paje or .trace file, or the
        traces.otf2 that Score-P writes with SCOREP_ENABLE_TRACING=true.
      </p>
      <FileBrowser
        onPick={(report) => openReport({ paths: [report] })}
        onPickTrace={(trace) => update({ trace })}
      />
    </div>
  );
}

function Handle() {
  const resize = (handle: Element, y: number) => {
    const { bottom, height } = handle.closest(".cube")!.getBoundingClientRect();
    panelShare.value = clamp((bottom - y) / height, 0.2, 0.8);
  };
  return (
    <div
      class="timeline-handle"
      role="separator"
      aria-label="Height of the timeline"
      tabIndex={0}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={({ currentTarget: bar, pointerId, clientY }) =>
        bar.hasPointerCapture(pointerId) && resize(bar, clientY)
      }
      onKeyDown={({ currentTarget: bar, key }) => {
        const step = { ArrowUp: -24, ArrowDown: 24 }[key];
        if (step) resize(bar, bar.getBoundingClientRect().top + step);
      }}
    />
  );
}

export function TimelinePanel() {
  if (!isPanelOpen.value) return null;
  return (
    <section
      class="timeline timeline-panel"
      aria-label="Timeline"
      onKeyDown={runLetter}
      style={{ height: `${100 * panelShare.value}%` }}
    >
      <Handle />
      <Timeline key={`${tracePath.value} ${rewrites.value}`} path={tracePath.value!}>
        <Button
          icon="maximize"
          title="Show the timeline alone"
          onClick={() => showScreen("timeline")}
        />
        <Button
          icon="close"
          title="Close the timeline (T)"
          onClick={() => update({ isOpen: false })}
        />
      </Timeline>
    </section>
  );
}
