import type { ComponentChildren } from "preact";
import {
  attempt,
  Button,
  Facts,
  formatNumber,
  Icon,
  state,
  type Lanes,
  type MenuEntry,
  SaveButton,
  Select,
  showDialog,
  showMenu,
  TextField,
  Toolbar,
} from "../../api";
import { counted } from "../plotting/text";
import { type Action, actions, offeredActions, selectRange } from "./actions";
import { picture } from "./Chart";
import { chosenColors } from "./colors";
import { choosePart, describePart, splitPart } from "./part";
import { isAnalyzed, isProfiled } from "./profile";
import { savePicture } from "./saving";
import {
  clearHighlight,
  hiddenTypes,
  isSideOpen,
  lanes,
  rowHeight,
  showTypes,
  timeline,
  type Trace,
  update,
  updateLanes,
} from "./state";
import { formatDuration, originOf, zoomTo } from "./time";

const heights = { Tiny: 6, Small: 14, Normal: 20, Large: 40 };
const reductions: Record<string, Lanes["reduction"]> = {
  Sum: "sum",
  Mean: "mean",
  Least: "min",
  Greatest: "max",
};

function options(trace: Trace): MenuEntry[] {
  const types = trace.types
    .filter(({ kind }) => kind !== "container")
    .map(({ id, name, kind }) => {
      const checked = !hiddenTypes(trace).includes(id);
      return { title: `${name} (${kind})`, checked, run: () => showTypes(trace, [id], !checked) };
    });
  const settings: MenuEntry[] = [
    { title: "Open a part of the trace…", run: () => choosePart(trace.path) },
    { title: "Types", entries: types },
    {
      title: "Row height",
      entries: Object.entries(heights).map(([title, height]) => ({
        title,
        checked: rowHeight.value === height,
        run: () => (rowHeight.value = height),
      })),
    },
    {
      title: "Variables of a group",
      entries: Object.entries(reductions).map(([title, reduction]) => ({
        title,
        checked: (lanes.value.reduction ?? "sum") === reduction,
        run: () => updateLanes({ reduction }),
      })),
    },
    { title: "Reset rows and filters", run: () => update({ lanes: undefined }) },
    { title: "Reset colours", run: () => (chosenColors.value = []) },
  ];
  const commands = offeredActions(trace).map(({ title, keys, group, run }) => ({
    title,
    keys: keys[0],
    group,
    run: () => void attempt(() => run(trace)),
  }));
  return [...settings, ...commands];
}

function KindSwitch({ trace, kind, title }: { trace: Trace; kind: string; title: string }) {
  const ids = trace.types.filter((type) => type.kind === kind).map(({ id }) => id);
  const isShown = ids.some((id) => !hiddenTypes(trace).includes(id));
  if (ids.length === 0) return null;
  return (
    <Button kind="quiet" pressed={isShown} onClick={() => showTypes(trace, ids, !isShown)}>
      {title}
    </Button>
  );
}

export function Controls({ trace, children }: { trace: Trace; children: ComponentChildren }) {
  const [shown, range] = [picture.value, timeline.value.range];
  const lit = shown?.frame.highlight;
  const on = ({ title, keys: [key], run }: Action) => ({
    title: `${title} (${key === key!.toLowerCase() ? "" : "Shift+"}${key!.toUpperCase()})`,
    onClick: () => void attempt(() => run(trace)),
  });
  const groups = trace.types
    .filter(({ kind }) => kind === "container")
    .map(({ id, name }) => ({ value: id, label: `Group by ${name}` }));
  const save = (format: "png" | "svg") => () => shown && savePicture(trace, shown, format);
  return (
    <Toolbar>
      <TextField
        label="Filter rows"
        hideLabel
        placeholder="Filter rows"
        value={lanes.value.find ?? ""}
        onChange={(find) => updateLanes({ find: find || undefined })}
      />
      <Button icon="minus" {...on(actions.zoomOut)} />
      <Button icon="plus" {...on(actions.zoomIn)} />
      <Button kind="quiet" {...on(actions.all)}>
        All
      </Button>
      <span class="timeline-divider" />
      {groups.length > 0 && (
        <Select<number | undefined>
          label="Grouping"
          hideLabel
          value={lanes.value.groupBy}
          options={[{ value: undefined, label: "No groups" }, ...groups]}
          onChange={(groupBy) => updateLanes({ groupBy, flipped: undefined })}
        />
      )}
      <KindSwitch trace={trace} kind="link" title="Arrows" />
      <KindSwitch trace={trace} kind="variable" title="Variables" />
      <span class="spacer" />
      {lit && (
        <span class="chip" role="group" aria-label="Highlight">
          <span class="clip" title={lit.label}>
            {lit.label}
            {!lit.occurs && <span class="muted"> is not in the trace</span>}
          </span>
          {lit.occurs && (
            <>
              <Button icon="left" {...on(actions.previous)} />
              <Button icon="right" {...on(actions.next)} />
              <Button kind="quiet" {...on(actions.longest)}>
                Longest
              </Button>
            </>
          )}
          <Button icon="close" title="Clear the highlight" onClick={clearHighlight} />
        </span>
      )}
      {range && (
        <span class="chip timeline-range" role="group" aria-label="Selected range">
          {formatDuration(trace, range[1] - range[0])}
          <Button icon="search" title="Zoom to the range" onClick={() => zoomTo(trace, range)} />
          <Button
            icon="close"
            title="Clear the range"
            onClick={() => selectRange(trace, undefined)}
          />
        </span>
      )}
      {trace.hasStates && (!isProfiled.value || state.value.screen) && (
        <Button kind={range ? "primary" : "quiet"} {...on(actions.profile)}>
          {range ? "Profile the range" : "Profile"}
        </Button>
      )}
      {actions.analyze.when(trace) && (
        <Button kind="quiet" {...on(actions.analyze)}>
          Analyze
        </Button>
      )}
      <SaveButton title="Save the timeline" formats={{ PNG: save("png"), SVG: save("svg") }} />
      <Button
        icon="more"
        title="Timeline options"
        onClick={(event) => showMenu(event, options(trace))}
      />
      <Button
        icon="side"
        title="Statistics and details"
        pressed={isSideOpen.value}
        onClick={() => (isSideOpen.value = !isSideOpen.value)}
      />
      {children}
    </Toolbar>
  );
}

function showAbout(trace: Trace, sizes: string): void {
  const facts = [
    ["Size", sizes] as const,
    ["Start", originOf(trace) === trace.start ? null : `${trace.start} s, shown as 0`] as const,
    ...trace.warnings.map((warning) => ["Warning", warning] as const),
    ...trace.properties,
  ];
  showDialog(
    trace.path,
    <div class="scroll padded">
      <Facts facts={facts} />
    </div>,
    720,
  );
}

export function StatusBar({ trace }: { trace: Trace }) {
  const { records, containers, warnings, duration } = trace;
  const sizes = [
    formatDuration(trace, duration),
    counted(records, "change"),
    counted(containers, "container"),
  ].join(" · ");
  const { hidden = [], hiddenValues = [] } = lanes.value;
  const { arrows = [], arrowsLeftOut = 0 } = picture.value?.frame ?? {};
  const about = () => showAbout(trace, sizes);
  const [whole, part] = splitPart(trace.path);
  const partInWords = describePart(part);
  // That the end is missing matters most.
  const worst = warnings.find((warning) => warning.includes("cut off")) ?? warnings[0];
  return (
    <footer class="timeline-status">
      <button type="button" class="sorter clip" title="About this trace" onClick={about}>
        <b>{whole}</b> · {sizes}
      </button>
      {partInWords && (
        <button
          type="button"
          class="sorter clip"
          title="Open another part"
          onClick={() => choosePart(trace.path)}
        >
          Only {partInWords}
        </button>
      )}
      {worst && (
        <button type="button" class="sorter inline timeline-warning" onClick={about}>
          <Icon name="alert" />
          <span class="clip">
            {warnings.length > 1 && `${warnings.length} warnings: `}
            {worst}
          </span>
        </button>
      )}
      {hidden.length + hiddenValues.length > 0 && (
        <button
          type="button"
          class="sorter"
          onClick={() => updateLanes({ hidden: undefined, hiddenValues: undefined })}
        >
          {hidden.length + hiddenValues.length} hidden: show
        </button>
      )}
      <span class="spacer" />
      {arrowsLeftOut > 0 && (
        <span>
          {counted(arrows.length, "arrow")} drawn, {formatNumber(arrowsLeftOut, { integer: true })}{" "}
          left out
        </span>
      )}
      {isAnalyzed.value && (
        <span class="clip">
          <span class="swatch timeline-waiting" /> waiting <span class="swatch timeline-critical" />{" "}
          critical path
        </span>
      )}
      <span class="clip hint">Wheel zooms · drag pans · Shift+drag selects</span>
    </footer>
  );
}
