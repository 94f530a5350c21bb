import { Canvas, type Point, type Span, type Surface, useMemo, useRef } from "../../api";
import { fill, label, sharp, stroke } from "../plotting/paint";
import { dragRange, selectRange } from "./actions";
import { fillEach } from "./boxes";
import { Bars } from "./draw";
import { timeline, type Trace } from "./state";
import { pan, scaleOf, setWindow, ticksIn, whole, windowOf, zoom } from "./time";

/** Shades a part of the width, which must be positioned. */
export function Band({
  span,
  within: [from, to],
  kind,
}: {
  span?: Span;
  within: Span;
  kind: string;
}) {
  if (!span || span[1] < from || span[0] > to) return null;
  const place = (part: number) => `${100 * Math.max(-0.01, part / (to - from))}%`;
  return (
    <div
      class={`timeline-band ${kind}`}
      style={{ left: place(span[0] - from), right: place(to - span[1]) }}
    />
  );
}

/** The wheel zooms at the pointer, and pans sideways or with Shift. */
export function followWheel(trace: Trace, { x, width }: Point, event: WheelEvent): void {
  const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
  const isSideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
  if (isSideways) pan(trace, (pixels * (event.deltaX || event.deltaY)) / width);
  else zoom(trace, 2 ** ((pixels * event.deltaY) / 200), x / width);
}

export function drawRuler(
  context: CanvasRenderingContext2D,
  { width, height, token }: Surface,
  trace: Trace,
): void {
  for (const { x, text } of ticksIn(trace, windowOf(trace), width)) {
    stroke(context, `M${sharp(x)} 5V${height}`, token("border-strong"));
    if (x + 4 + context.measureText(text).width > width) continue;
    label(context, text, [x + 4, height / 2 + 1], { color: token("text-muted") });
  }
}

export function Ruler({ trace }: { trace: Trace }) {
  return (
    <div class="timeline-ruler" title="Drag to select a range of time">
      <Canvas
        name="Time axis"
        draw={(context, surface) => drawRuler(context, surface, trace)}
        onDrag={(drag) => dragRange(trace, drag)}
        onClick={() => selectRange(trace, undefined)}
        onWheel={(point, event) => followWheel(trace, point, event)}
      />
      <Band span={timeline.value.range} within={windowOf(trace)} kind="range" />
    </div>
  );
}

/** The whole trace, with a frame around the time in sight. */
export function Overview({ trace }: { trace: Trace }) {
  const grabbed = useRef<Span | null>(null);
  const draw = useMemo(
    () =>
      (context: CanvasRenderingContext2D, { width, height, token }: Surface) => {
        fill(context, `M0 0H${width}V${height}H0z`, token("bg-hover"));
        const bars = new Bars(trace.values);
        bars.addMix(trace.overview, [0, width], height, height, false);
        fillEach(context, bars.boxes());
      },
    [trace],
  );
  const [window, all] = [windowOf(trace), whole(trace)];
  const timeAt = ({ x, width }: Point) => scaleOf(all, width).timeAt(x);
  const centre = (point: Point) =>
    pan(trace, (timeAt(point) - (window[0] + window[1]) / 2) / (window[1] - window[0]));
  const drag = ({ start, now, done }: { start: Point; now: Point; done: boolean }) => {
    const [from, to] = (grabbed.current ??= window);
    const [was, is] = [timeAt(start), timeAt(now)];
    const moves = from <= was && was <= to && to - from < all[1];
    setWindow(
      trace,
      moves
        ? [from + is - was, to + is - was]
        : [Math.max(0, Math.min(was, is)), Math.min(all[1], Math.max(was, is))],
    );
    if (done) grabbed.current = null;
  };
  return (
    <div class="timeline-overview" title="The whole trace: drag to choose what is in sight">
      <Canvas name="Overview" draw={draw} onClick={centre} onDrag={drag} />
      {window[1] - window[0] < all[1] && <Band span={window} within={all} kind="window" />}
    </div>
  );
}
