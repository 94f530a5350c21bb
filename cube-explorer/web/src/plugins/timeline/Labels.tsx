import { attempt, formatNumber, Icon, type MenuEntry, showMenu, type TimelineRow } from "../../api";
import { cursor, isIn, toggleIn, type Trace } from "./state";

/** Collapses or expands a row's container, or else the depths of its states. */
export function toggleRow({ container, isCollapsed, nests }: TimelineRow): void {
  if (isCollapsed !== null) toggleIn("flipped", container);
  else if (nests) toggleIn("unfolded", container);
}

export function rowMenu({ container, isCollapsed, nests }: TimelineRow): MenuEntry[] {
  const entry = (
    title: string,
    list: Parameters<typeof isIn>[0],
    checked = isIn(list, container),
  ) => ({
    title,
    checked,
    run: () => toggleIn(list, container),
  });
  return [
    ...(isCollapsed === null ? [] : [entry("Collapse into one row", "flipped", isCollapsed)]),
    ...(nests ? [entry("A row for each depth", "unfolded")] : []),
    entry("Pin to the top", "pinned"),
    entry("Hide", "hidden"),
  ];
}

export const rowId = (row: number): string => `timeline-row-${row}`;

function Label({ row, note }: { row: TimelineRow; note?: string }) {
  const opens = row.isFirst && (row.isCollapsed !== null || row.nests);
  const isOpen = row.isCollapsed === null ? isIn("unfolded", row.container) : !row.isCollapsed;
  return (
    <div
      id={rowId(row.row)}
      class={`timeline-label ${row.isFirst ? "" : "muted"}`}
      role="treeitem"
      aria-level={row.depth + 1}
      aria-expanded={opens ? isOpen : undefined}
      aria-selected={cursor.value.row === row.row}
      title={row.label}
      style={{ paddingLeft: `${2 + 10 * Math.min(row.depth, 8)}px` }}
      onClick={() => (cursor.value = { row: row.row })}
      onDblClick={() => toggleRow(row)}
      onContextMenu={(event) => void attempt(() => showMenu(event, rowMenu(row)))}
    >
      <span
        class="opener"
        onClick={() => opens && toggleRow(row)}
        onDblClick={(event) => event.stopPropagation()}
      >
        {opens && <Icon name={isOpen ? "down" : "right"} />}
      </span>
      <span class="clip">{row.label}</span>
      {note && <span class="note clip">{note}</span>}
    </div>
  );
}

export function Labels({ trace, rows }: { trace: Trace; rows: TimelineRow[] }) {
  const stateTypes = trace.types.filter(({ kind }) => kind === "state");
  const noteOf = ({ curve, isFirst, type }: TimelineRow) => {
    if (curve?.steps.length && curve.high > 0)
      return `max ${formatNumber(curve.high, { integer: true })}`;
    return isFirst && stateTypes.length > 1
      ? stateTypes.find(({ id }) => id === type)?.name
      : undefined;
  };
  return (
    <div class="timeline-labels">
      {rows.map((row) => (
        <Label key={row.row} row={row} note={noteOf(row)} />
      ))}
    </div>
  );
}
