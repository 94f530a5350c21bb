import { Failure, Loading, act, ask, reveal, select, setDefaultSelection } from "../../api";
import { showTreeMenu, useAnswer, useEffect, useLayoutEffect, useRef } from "../../api";
import { footerItems, Guard, useState } from "../../api";
import type { Action, Row, Rows, Tree, View } from "../../api";
import { columnsOf, formatCells } from "./columns";
import { inSight } from "./exporting";
import { fittingColumns } from "./fitting";
import { rowHeight, useScrolling } from "./scrolling";
import { TreeFooter, TreeHeader, TreeToolbar } from "./TreeBars";
import { TreeRow } from "./TreeRow";

/** Rows are asked for in steps of this many, with a step to spare at either end. */
const chunk = 32;
const indentStep = 14;
const digitWidth = 7.8;
/** Columns give way to keep this much for the names. Only the values may take more. */
const narrowestName = 195;

/** Asks anew, since what is on screen may be scrolled away or behind the keys typed so far. */
async function rowAtCursor(view: View, tree: Tree, likely: number): Promise<Row | undefined> {
  const at = (first: number) => ask("rows", { view, tree, first, count: 1 });
  const answer = await at(likely);
  return (answer.cursor === answer.first ? answer : await at(answer.cursor)).rows[0];
}

function actionFor(event: KeyboardEvent, tree: Tree, rows: Rows, page: number) {
  const move = (by: number): Action => ({ do: "move", by, extend: event.shiftKey });
  const byState =
    (actions: Partial<Record<Row["state"], Action | "toggle">>) =>
    async (view: View): Promise<Action> => {
      const row = await rowAtCursor(view, tree, rows.cursor);
      const action = row && actions[row.state];
      return action === "toggle"
        ? { do: "toggle", row: row!.id }
        : (action ?? { do: "move", by: 0, extend: true });
    };
  const up: Action = { do: "selectParent" };
  return {
    ArrowDown: move(1),
    ArrowUp: move(-1),
    PageDown: move(page),
    PageUp: move(-page),
    Home: move(-rows.total),
    End: move(rows.total),
    ArrowRight: byState({ collapsed: "toggle", expanded: move(1) }),
    ArrowLeft: byState({ expanded: "toggle", collapsed: up, leaf: up }),
    " ": byState({ expanded: "toggle", collapsed: "toggle" }),
  }[event.key];
}

/** Deep rows give up the levels that all on screen share, and then narrow their steps. */
function indenter(shown: Row[], room: number): (row: Row) => number {
  const depths = shown.map((row) => row.depth);
  const [least, most] = [Math.min(...depths), Math.max(...depths)];
  const skipped = Math.max(0, Math.min(least, most - Math.floor(room / indentStep)));
  const step = Math.min(indentStep, room / Math.max(1, most - skipped));
  return (row) => Math.round(4 + (row.depth - skipped) * step);
}

/** One of the coupled trees, with its toolbar and footer. Only the rows in sight exist. */
export function TreeView({ tree, view }: { tree: Tree; view: View }) {
  const scroller = useRef<HTMLDivElement>(null);
  const [total, setTotal] = useState(0);
  const scrolling = useScrolling(scroller, total);
  const { offset, height } = scrolling;
  const [top, page] = [Math.floor(offset / rowHeight), Math.ceil(height / rowHeight)];
  const first = Math.max(0, Math.floor(top / chunk) - 1) * chunk;
  const columns = columnsOf(view, tree);
  const question = { view, tree, first, count: page + 3 * chunk, columns };
  const { value: rows, error, loading } = useAnswer("rows", height > 0 ? question : null);

  useLayoutEffect(() => {
    if (!rows) return;
    setTotal(rows.total);
    setDefaultSelection(tree, rows.selected);
  }, [rows, tree]);

  // The cursor is brought into sight at first and after an action, once the rows are up to date.
  const request = reveal.value?.tree === tree ? reveal.value : undefined;
  const revealed = useRef<unknown>("nothing yet");
  useEffect(() => {
    if (loading || !rows || rows.total !== total || revealed.current === request) return;
    if (request || revealed.current === "nothing yet") scrolling.reveal(rows.cursor);
    revealed.current = request;
  });

  const shown =
    rows?.rows.slice(Math.max(0, top - rows.first), Math.max(0, top + page + 1 - rows.first)) ?? [];
  const shownFrom = Math.max(top, rows?.first ?? 0);
  inSight.set(tree, { first: top, count: page });
  const cells = shown.map((row) => formatCells(row, rows!, tree, columns));
  const [valueWidth = 0, ...columnWidths] = [0, ...columns].map((_, at) =>
    Math.ceil(
      14 +
        digitWidth *
          Math.max(
            at === 0 && tree !== "metric" ? 8 : 5,
            ...cells.map((texts) => texts[at]!.length),
          ),
    ),
  );
  const fitting = fittingColumns(
    columns,
    columnWidths,
    scrolling.width - narrowestName - valueWidth,
  );
  const widths = [valueWidth, ...fitting.map((at) => columnWidths[at]!)];
  const numbersWidth = widths.reduce((sum, width) => sum + width);
  const indentOf = indenter(shown, Math.max(narrowestName, scrolling.width - numbersWidth) * 0.35);

  const click = (event: MouseEvent, row: Row, position: number) => {
    if (event.shiftKey) void act(tree, { do: "selectRange", from: rows!.cursor, to: position });
    else void select(tree, [row.id], event.ctrlKey || event.metaKey);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (!rows || event.altKey || event.ctrlKey || event.metaKey) return;
    const action = actionFor(event, tree, rows, page - 1);
    if (action) void act(tree, action);
    else if (event.key === "ContextMenu" || (event.key === "F10" && event.shiftKey)) {
      const box = scroller.current!.getBoundingClientRect();
      const y = box.top + (rows.cursor + 2) * rowHeight - offset;
      showTreeMenu({ x: box.left + 48, y }, tree);
    } else return;
    event.preventDefault();
  };

  return (
    <>
      <TreeToolbar tree={tree} view={view} rows={rows} />
      <div
        ref={scroller}
        class="tree"
        role="tree"
        aria-label={`${tree} tree`}
        aria-multiselectable
        aria-busy={loading}
        aria-activedescendant={rows && `${tree}-row-${rows.selected.at(-1)}`}
        tabIndex={0}
        style={{ "--columns": `minmax(0, 1fr) ${widths.join("px ")}px` }}
        onScroll={scrolling.onScroll}
        onWheel={scrolling.onWheel}
        onKeyDown={onKeyDown}
      >
        <div class="tree-window" style={{ minWidth: `${narrowestName / 2 + numbersWidth}px` }}>
          <TreeHeader
            tree={tree}
            view={view}
            rows={rows}
            columns={fitting.map((at) => columns[at]!)}
            leftOut={columns.length - fitting.length}
          />
          <div class="tree-rows fill">
            {error !== undefined && <Failure title="These values cannot be shown">{error}</Failure>}
            {error === undefined && !rows && <Loading />}
            {shown.map((row, at) => (
              <TreeRow
                key={row.id}
                {...{ tree, row, columns, fitting }}
                rows={rows!}
                cells={cells[at]!}
                top={Math.round((shownFrom + at) * rowHeight - offset)}
                indent={indentOf(row)}
                onClick={(event) => click(event, row, shownFrom + at)}
              />
            ))}
          </div>
        </div>
        <div style={{ height: `${scrolling.scrollable}px` }} />
      </div>
      {rows &&
        footerItems.value.map((Item, at) => (
          <div key={at} class="footer-item">
            <Guard>
              <Item {...{ tree, view, rows }} />
            </Guard>
          </div>
        ))}
      {rows && <TreeFooter tree={tree} rows={rows} />}
    </>
  );
}
