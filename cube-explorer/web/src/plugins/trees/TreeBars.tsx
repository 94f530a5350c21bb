import { Button, Legend, Select, Toolbar, act, formatNumber, formatValue } from "../../api";
import { paneOf, showTreeMenu, signal, updateTree, useLayoutEffect, useRef } from "../../api";
import { colorRanges, updateView } from "../../api";
import { describeCompared, describeCount } from "../../api";
import type { Part, Rows, Sort, Tree, View } from "../../api";
import { columnKinds, type ExtraColumn, selectedParts } from "./columns";
import { modeNames } from "./look";

interface BarProps {
  tree: Tree;
  view: View;
  rows?: Rows;
}

/** The latest request to find; each one moves the focus into that tree's field. */
export const findRequest = signal<{ tree: Tree } | null>(null);

function FindBar({ tree, view, rows }: BarProps) {
  const input = useRef<HTMLInputElement>(null);
  const request = findRequest.value;
  useLayoutEffect(() => {
    if (request?.tree === tree) input.current!.select();
  }, [request, tree]);
  const close = () => {
    input.current!.closest("[role=tabpanel]")?.querySelector<HTMLElement>("[role=tree]")?.focus();
    findRequest.value = null;
    updateTree(tree, { find: undefined });
  };
  const step = (back: boolean) => act(tree, { do: back ? "findPrevious" : "findNext" });
  const text = view[tree]?.find ?? "";
  return (
    <div class="toolbar find">
      <input
        ref={input}
        class="spacer"
        aria-label="Find"
        placeholder="Regular expression"
        spellcheck={false}
        value={text}
        onFocus={() => request?.tree === tree || (findRequest.value = { tree })}
        onInput={(event) => updateTree(tree, { find: event.currentTarget.value || undefined })}
        onKeyDown={(event) => {
          if (event.key === "Enter") void step(event.shiftKey);
          if (event.key === "Escape") close();
        }}
      />
      {rows?.findError && (
        <span class="danger" title={rows.findError}>
          Invalid
        </span>
      )}
      {text && rows && !rows.findError && (
        <span class="muted number">{formatNumber(rows.matches, { integer: true })} found</span>
      )}
      <Button icon="up" title="Previous match (Shift+F3)" onClick={() => step(true)} />
      <Button icon="down" title="Next match (F3)" onClick={() => step(false)} />
      <Button icon="close" title="Stop finding" onClick={close} />
    </div>
  );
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
      {(findRequest.value?.tree === tree || view[tree]?.find) && <FindBar {...props} />}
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

export function TreeHeader({ tree, view, rows, columns }: BarProps & { columns: ExtraColumn[] }) {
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
      {heading(nouns[tree], "Sort by name", "number")}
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
