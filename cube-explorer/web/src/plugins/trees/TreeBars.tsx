import { Button, Legend, Select, Toolbar, act, formatNumber, formatValue } from "../../api";
import { paneOf, showTreeMenu, updateTree } from "../../api";
import { colorRanges, updateView } from "../../api";
import { type Compared, describeCompared, describeCount, summary } from "../../api";
import type { Part, Rows, Sort, Tree, View } from "../../api";
import { columnKinds, type ExtraColumn, selectedParts } from "./columns";
import { FindBar, findRequest, isFinding } from "./FindBar";
import { modeNames } from "./look";

interface BarProps {
  tree: Tree;
  view: View;
  rows?: Rows;
}

/** Picks the number that stands for a compound value, in all panes and plots. */
function PartSelect({ view }: { view: View }) {
  const parts = selectedParts();
  if (parts.length === 0) return null;
  const options = parts.map((value) => ({ value, label: columnKinds[value].help }));
  return (
    <Select<Part | undefined>
      label="Part of the value"
      hideLabel
      options={
        parts[0] === "average" ? options : [{ value: undefined, label: "Whole value" }, ...options]
      }
      value={parts.find((part) => part === view.part) ?? parts.find((part) => part === "average")}
      onChange={(part) => updateView({ part })}
    />
  );
}

export function TreeToolbar(props: BarProps) {
  const { tree, view, rows } = props;
  const modes = (rows?.modes ?? ["absolute" as const]).map((mode) => ({
    value: mode,
    label: modeNames[mode],
  }));
  const threshold = view[tree]?.hideBelow;
  return (
    <>
      <div class="tree-tools">
        <Toolbar>
          <Select
            label="Value mode"
            hideLabel
            options={modes}
            value={rows?.mode ?? "absolute"}
            onChange={(mode) => updateTree(tree, { mode })}
          />
          {tree === "metric" && <PartSelect view={view} />}
          {Boolean(threshold) && (
            <span class="chip">
              <span class="clip">≥ {threshold}%</span>
              <Button
                icon="close"
                title="Stop hiding"
                onClick={() => updateTree(tree, { hideBelow: undefined })}
              />
            </span>
          )}
          <span class="spacer clip subject" title={rows?.scale.subject}>
            {rows?.scale.subject}
          </span>
          {tree !== "flat" && paneOf(tree) === "call" && (
            <Button
              icon="flame"
              title="Hot path (H)"
              onClick={() => act(tree, { do: "hotPath", row: rows?.selected.at(-1) })}
            />
          )}
          <Button
            icon="columns"
            title="Columns"
            onClick={(event) => showTreeMenu(event, tree, undefined, "Columns")}
          />
          <Button
            icon="search"
            title="Find (Ctrl+F)"
            onClick={() => (findRequest.value = { tree })}
          />
          <Button icon="more" title="More" onClick={(event) => showTreeMenu(event, tree)} />
        </Toolbar>
      </div>
      {isFinding(view, tree) && <FindBar {...props} />}
    </>
  );
}

const nouns = {
  metric: "Metric",
  call: "Call path",
  flat: "Region",
  task: "Task",
  system: "Resource",
};

interface HeaderProps extends BarProps {
  columns: ExtraColumn[];
  /** The number of columns that the pane is too narrow for. */
  leftOut: number;
}

export function TreeHeader({ tree, view, rows, columns, leftOut }: HeaderProps) {
  const sort = view[tree]?.sort;
  const heading = (title: string, help: string, by?: Sort["by"]) => {
    if (!by) return <span title={help}>{title}</span>;
    const isActive = sort?.by === by;
    // A click sorts, a second reverses, and a third returns to the report's order.
    const next = !isActive ? { by } : sort.reverse ? undefined : { by, reverse: true };
    const arrow = Boolean(sort?.reverse) === (by === "number") ? " ↓" : " ↑";
    return (
      <button
        type="button"
        class="sorter"
        tabIndex={-1}
        title={help}
        onClick={() => updateTree(tree, { sort: next })}
      >
        {title}
        {isActive && arrow}
      </button>
    );
  };
  const unit = tree === "metric" && rows?.mode === "absolute" ? "" : rows?.scale.unit;
  return (
    <div class="tree-header">
      <span>
        {heading(nouns[tree], "Sort by name", "number")}
        {leftOut > 0 && (
          <span class="badge" title="Widen the pane, or press Z, to see all columns">
            +{leftOut} {leftOut === 1 ? "column" : "columns"}
          </span>
        )}
      </span>
      {heading(
        `Value${unit ? ` (${unit})` : ""}`,
        "Inclusive if collapsed, exclusive if expanded",
        "inclusive",
      )}
      {columns.map((column) =>
        heading(columnKinds[column].title, columnKinds[column].help, columnKinds[column].sort),
      )}
    </div>
  );
}

export function TreeFooter({ tree, rows: { footer, scale, mode } }: { tree: Tree; rows: Rows }) {
  const range = colorRanges.value[tree];
  const absolute = { unit: footer.absoluteUnit, isInteger: scale.isInteger };
  const [own, low, high] = [footer.absoluteSelected, footer.absoluteMin, footer.absoluteMax].map(
    (value) => formatValue(value, absolute),
  );
  const aside =
    mode === "absolute"
      ? footer.percent !== null && `${formatNumber(footer.percent, { among: 100 })}%`
      : mode === "peerDistribution"
        ? `${own}, between ${low} and ${high}`
        : `${own} of ${high}`;
  return (
    <Legend
      scale={range ? { ...scale, max: range[1], hasNegative: false } : scale}
      min={range?.[0]}
      marker={footer.selected}
    >
      {footer.selected === null && footer.compared ? (
        <span title={describeCompared(footer.compared)}>
          mean <b>{formatNumber(footer.mean, { detailed: true })}</b>
          {footer.deviation !== null &&
            ` ± ${formatValue(footer.deviation, { ...absolute, isInteger: false })}`}
          {` of ${describeCount(footer.compared)}`}
          {isByLongestThread(footer.compared, absolute.unit) && ", by their longest threads"}
        </span>
      ) : (
        <>
          <b>{formatValue(footer.selected, scale)}</b>
          {footer.selected !== null && aside && ` (${aside})`}
        </>
      )}
      {range && " · own range"}
    </Legend>
  );
}

/** Then the mean is below that of the processes' rows, which add their threads up. */
function isByLongestThread({ over }: Compared, unit: string): boolean {
  const { processes = 0, locations = 0 } = summary.value ?? {};
  return over === "processes" && unit === "sec" && locations > processes;
}
