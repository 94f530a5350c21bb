import {
  attempt,
  Button,
  Canvas,
  Empty,
  Failure,
  Loading,
  type Point,
  showMenu,
  signal,
} from "../../api";
import {
  type Surface,
  type TraceTarget,
  useEffect,
  useMemo,
  useRef,
  useSize,
  useState,
} from "../../api";
import { sharp, stroke } from "../plotting/paint";
import { clamp } from "../plotting/scene";
import { actions, dragRange, inspectAt, offeredActions, spanOf } from "./actions";
import { EntityFacts } from "./Details";
import { leastTextHeight, Picture } from "./draw";
import { Labels, rowId, rowMenu, toggleRow } from "./Labels";
import { useLatest, usePatient } from "./latest";
import { cellAt, targetAt } from "./pointing";
import { isAnalyzed } from "./profile";
import { Band, followWheel, Overview, Ruler } from "./Ruler";
import {
  cursor,
  followRewrite,
  highlight,
  inspected,
  lanes,
  rowHeight,
  timeline,
  type Trace,
  update,
} from "./state";
import { formatDuration, formatSpan, pan, ticksIn, windowOf } from "./time";

/** What is drawn now. */
export const picture = signal<Picture | null>(null);

function Tip({ trace, at }: { trace: Trace; at: TraceTarget }) {
  const entity = useLatest("traceEntity", { trace: trace.path, lanes: lanes.value, at }).value
    ?.entity;
  return entity ? <EntityFacts trace={trace} entity={entity} isBrief /> : null;
}

/** Frames the inspected entity, apart from the canvas so that this costs no drawing. */
function Marks({ trace, shown }: { trace: Trace; shown: Picture }) {
  const entity = inspected.value;
  if (!entity) return null;
  const { rows, pinned } = shown.frame;
  const scrolled = (rows[pinned]?.row ?? pinned) - pinned;
  const topOf = (row: number) => (row < pinned ? row : row - scrolled) * shown.rowHeight;
  if (entity.row !== null && entity.to?.row != null) {
    const [y1, y2] = [entity.row, entity.to.row].map((row) => topOf(row) + shown.rowHeight / 2);
    return (
      <svg class="timeline-link">
        <line x1={shown.scale.xOf(entity.start)} y1={y1} x2={shown.scale.xOf(entity.end)} y2={y2} />
      </svg>
    );
  }
  if (!rows.some(({ row }) => row === entity.row)) return null;
  return (
    <div class="timeline-mark" style={{ top: `${topOf(entity.row!)}px` }}>
      <Band span={spanOf(entity)} within={windowOf(trace)} kind="entity" />
    </div>
  );
}

function NoRows() {
  const { hiddenTypes, ...others } = lanes.value;
  const hasOthers = Object.values(others).some((filter) => filter !== undefined);
  // Types stay hidden, unless they alone leave nothing to show.
  const clear = () => update({ lanes: { hiddenTypes: hasOthers ? hiddenTypes : [] } });
  const action = <Button onClick={clear}>Clear the filters</Button>;
  if (hasOthers || hiddenTypes?.length)
    return <Empty title="No rows pass the filters" action={action} />;
  return (
    <Empty title="Nothing to show">The trace has no states, events, variables or links.</Empty>
  );
}

/** The rows of the timeline below their ruler. Only those in sight exist. */
export function Chart({ trace }: { trace: Trace }) {
  const scroller = useRef<HTMLDivElement>(null);
  const plot = useRef<HTMLDivElement>(null);
  const [{ height, width: innerWidth }, { width }] = [useSize(scroller), useSize(plot)];
  const [first, setFirst] = useState(0);
  const [pitch, window, range] = [rowHeight.value, windowOf(trace), timeline.value.range];
  const [from, to] = window;
  const count = Math.ceil(height / pitch);
  const question = {
    trace: trace.path,
    lanes: lanes.value,
    highlight: highlight.value,
    waits: isAnalyzed.value,
    range: window,
  };
  const {
    value: answer,
    error,
    loading,
  } = useLatest("timeline", width > 0 ? { ...question, columns: width, first, count } : null);
  const isRewritten = answer !== undefined && answer.version !== trace.version;
  const frame = isRewritten ? undefined : answer;
  useEffect(() => void (isRewritten && followRewrite(trace)), [isRewritten, trace]);
  const shown = useMemo(
    () => (frame ? new Picture(frame, [from, to], width, pitch) : null),
    [frame, from, to, width, pitch],
  );
  const drawNow = useMemo(
    () => (context: CanvasRenderingContext2D, surface: Surface) => {
      const grid = ticksIn(trace, [from, to], surface.width).map(
        ({ x }) => `M${sharp(x)} 0V${surface.height}`,
      );
      stroke(context, grid.join(""), surface.token("bg-hover"));
      shown?.draw(context, surface);
    },
    [trace, from, to, shown],
  );
  const draw = usePatient(drawNow, frame, loading);
  useEffect(() => {
    picture.value = shown;
    return () => void (picture.value = null);
  }, [shown]);

  const wanted = cursor.value;
  useEffect(() => {
    const [box, pinned, step] = [
      scroller.current!,
      picture.peek()?.frame.pinned ?? 0,
      rowHeight.peek(),
    ];
    if (wanted.row < pinned) return;
    const least = (wanted.row + 1 - Math.floor(box.clientHeight / step)) * step;
    box.scrollTop = clamp(box.scrollTop, least, (wanted.row - pinned) * step);
  }, [wanted]);

  const slot = frame?.rows.findIndex(({ row }) => row === wanted.row) ?? -1;
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !shown) return;
    const row = shown.frame.rows[slot];
    const move = (by: number) => () =>
      (cursor.value = { row: clamp(wanted.row + by, 0, shown.frame.total - 1) });
    const menu = () =>
      row &&
      showMenu(document.getElementById(rowId(row.row))!.getBoundingClientRect(), rowMenu(row));
    const own: Record<string, () => unknown> = {
      ArrowUp: move(-1),
      ArrowDown: move(1),
      PageUp: move(1 - count),
      PageDown: move(count - 1),
      Home: move(-Infinity),
      End: move(Infinity),
      " ": () => row && toggleRow(row),
      Enter: () => inspectAt(trace, cellAt(shown, slot, width / 2)),
      ContextMenu: menu,
      F10: menu,
    };
    const run =
      own[event.key] ?? offeredActions(trace).find(({ keys }) => keys.includes(event.key))?.run;
    if (!run) return;
    event.preventDefault();
    void attempt(() => run(trace));
  };
  const onDrag = (
    drag: { start: Point; last: Point; now: Point; done: boolean },
    event: MouseEvent,
  ) => {
    if (event.shiftKey) return dragRange(trace, drag);
    pan(trace, (drag.last.x - drag.now.x) / width);
    scroller.current!.scrollTop += drag.last.y - drag.now.y;
  };
  const tooltip = (point: Point) => {
    const at = shown && !loading && targetAt(shown, point);
    return at && <Tip trace={trace} at={at} />;
  };
  const zoomToPoint = async (point: Point) => {
    await inspectAt(trace, shown && targetAt(shown, point));
    if (inspected.value) actions.fit.run(trace);
  };

  // The last row must be able to come fully into sight, though rows scroll one by one.
  const fullHeight = (frame?.total ?? 0) * pitch + (height % pitch);
  return (
    <div
      class="timeline-chart fill"
      style={{ "--pitch": `${pitch}px` }}
      data-tight={pitch < leastTextHeight}
    >
      <div class="timeline-head" style={{ width: `${innerWidth}px` }}>
        <div class="timeline-corner" role="group" aria-label="Time in sight">
          <b class="clip">{formatDuration(trace, Math.min(to - from, trace.duration))}</b>
          <span class="clip muted">{formatSpan(trace, [from, Math.min(to, trace.duration)])}</span>
        </div>
        <div class="fill">
          <Overview trace={trace} />
          <Ruler trace={trace} />
        </div>
      </div>
      <div
        class="timeline-rows"
        ref={scroller}
        role="tree"
        aria-label="Timeline rows"
        aria-busy={loading}
        aria-activedescendant={slot < 0 ? undefined : rowId(wanted.row)}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onScroll={(event) => setFirst(Math.round(event.currentTarget.scrollTop / pitch))}
      >
        <div style={{ height: `${Math.max(height, fullHeight)}px` }}>
          <div class="timeline-sight" style={{ height: `${height}px` }}>
            <Labels trace={trace} rows={frame?.rows ?? []} />
            <div class="timeline-plot fill" ref={plot}>
              <Canvas
                name="Timeline"
                draw={draw}
                tooltip={tooltip}
                onClick={(point) =>
                  void attempt(() => inspectAt(trace, shown && targetAt(shown, point)))
                }
                onDoubleClick={(point) => void attempt(() => zoomToPoint(point))}
                onDrag={onDrag}
                onWheel={(point, event) => followWheel(trace, point, event)}
              />
              <Band span={range} within={window} kind="range" />
              {shown && <Marks trace={trace} shown={shown} />}
            </div>
            {!frame?.total && (
              <div class="timeline-cover fill">
                {error ? (
                  <Failure title="The timeline cannot be drawn">{error}</Failure>
                ) : frame ? (
                  <NoRows />
                ) : (
                  <Loading />
                )}
              </div>
            )}
          </div>
        </div>
      </div>
    </div>
  );
}
