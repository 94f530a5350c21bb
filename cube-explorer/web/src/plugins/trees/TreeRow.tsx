import { Icon, act, formatNumber, marksOf, renderValue, select, showTreeMenu } from "../../api";
import { describeCompared } from "../../api";
import type { Row, Rows, Tree, Value } from "../../api";
import { type ExtraColumn, spreadColumns } from "./columns";
import { rowColor, rowLabel } from "./look";

interface TreeRowProps {
  tree: Tree;
  row: Row;
  rows: Rows;
  columns: ExtraColumn[];
  /** The positions of the columns that there is room for. */
  fitting: number[];
  /** The text of the value, and then of each column. */
  cells: string[];
  top: number;
  indent: number;
  onClick: (event: MouseEvent) => void;
}

const notableImbalance = 1.25;
const notableShare = 0.01;

/** Only what is large enough to matter gets a colour. */
function tone(row: Row, column: ExtraColumn | undefined, value: Value, text: string): string {
  if (!value || /^[<>]/.test(text)) return "faint";
  if (!column) return "";
  if (column === "difference") return value > 0 ? "more" : "less";
  const matters = row.state !== "expanded" && Math.abs(row.colour ?? 1) >= notableShare;
  return column === "imbalance" && matters && value >= notableImbalance ? "more" : "muted";
}

export function TreeRow(props: TreeRowProps) {
  const { tree, row, rows, columns, fitting, cells, top, indent, onClick } = props;
  const marks = row.onlyIn === "B" ? [] : marksOf(row, tree);
  const stripe = marks.find((mark) => mark.color && !mark.frame)?.color;
  const framed = marks.find((mark) => mark.frame);
  const toggle = (event: MouseEvent) => {
    event.stopPropagation();
    if (row.state !== "leaf") void act(tree, { do: "toggle", row: row.id });
  };
  const values = [row.value, ...row.columns];
  const titleOf = (at: number) =>
    row.compared && spreadColumns.includes(columns[at - 1]!)
      ? `${values[at]}\n${describeCompared(row.compared)}`
      : values[at]?.toString();
  const isAbsent = row.onlyIn === "B";
  return (
    <div
      id={`${tree}-row-${row.id}`}
      class={marks.some((mark) => mark.dim) ? "tree-row dim" : "tree-row"}
      role="treeitem"
      aria-level={row.depth + 1}
      aria-selected={row.selected}
      aria-expanded={row.state === "leaf" ? undefined : row.state === "expanded"}
      data-found={row.found}
      style={{ top: `${top}px`, boxShadow: stripe && `inset 3px 0 ${stripe}` }}
      aria-disabled={isAbsent || undefined}
      onClick={isAbsent ? undefined : onClick}
      onDblClick={toggle}
      onContextMenu={(event) => {
        event.stopPropagation();
        if (isAbsent) return;
        if (!row.selected) void select(tree, [row.id]);
        showTreeMenu(event, tree, row.id);
      }}
    >
      <span class="tree-name" style={{ paddingLeft: `${indent}px` }}>
        <span class="expander" onClick={toggle} onDblClick={(event) => event.stopPropagation()}>
          {row.state !== "leaf" && <Icon name={row.state === "expanded" ? "down" : "right"} />}
        </span>
        <span
          class="swatch"
          style={{ background: row.value === null ? "none" : rowColor(row, rows, tree) }}
        />
        <span
          class="label clip"
          title={row.label}
          style={framed && { outline: `1px ${framed.frame} ${framed.color ?? ""}` }}
        >
          {rowLabel(row, tree)}
        </span>
        {row.unit && <span class="note">{row.unit}</span>}
        {row.isEstimate && (
          <span
            class="note"
            title="An estimate: a share of what was measured for a whole task or cluster"
          >
            ~
          </span>
        )}
        {row.hiddenShare !== null && (
          <span class="note">({formatNumber(row.hiddenShare)}% hidden)</span>
        )}
        {row.onlyIn && (
          <span class="badge" title={`Only run ${row.onlyIn} has this row`}>
            {row.onlyIn} only
          </span>
        )}
        {marks.map(
          ({ badge, color }, at) =>
            badge && (
              <span key={at} class="badge" style={{ color }}>
                {badge}
              </span>
            ),
        )}
      </span>
      {[0, ...fitting.map((at) => at + 1)].map((at) => (
        <span
          key={at}
          class={`number ${tone(row, columns[at - 1], values[at] ?? null, cells[at]!)}`}
          title={titleOf(at)}
        >
          {at === 0 && !isAbsent ? renderValue(row, tree, cells[0]!) : cells[at]}
        </span>
      ))}
    </div>
  );
}
