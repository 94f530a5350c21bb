import { effect } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { download, downloadImage } from "../core/files";
import { theme } from "../core/theme";
import { Button } from "./controls";
import { type Size, useSize } from "./size";
import { recordSvg } from "./svg";

/** A place on the canvas, with the canvas's size, in CSS pixels. */
export interface Point extends Size {
  x: number;
  y: number;
}

export interface Surface extends Size {
  /** A design token's value in the current theme, such as `token("text-muted")`. */
  token: (name: string) => string;
}

interface CanvasProps {
  /** Names the picture for screen readers, and its image file. */
  name: string;
  /** Called on a cleared canvas, again whenever the size, the theme or a signal it reads changes. */
  draw: (context: CanvasRenderingContext2D, surface: Surface) => void;
  tooltip?: (point: Point) => ComponentChildren;
  onClick?: (point: Point, event: MouseEvent) => void;
  onDoubleClick?: (point: Point) => void;
  onDrag?: (drag: { start: Point; last: Point; now: Point; done: boolean }, e: MouseEvent) => void;
  onWheel?: (point: Point, event: WheelEvent) => void;
  onKeyDown?: (event: KeyboardEvent) => void;
}

const dragThreshold = 4;

function sized(canvas: HTMLCanvasElement, size: Size, ratio: number): CanvasRenderingContext2D {
  canvas.width = Math.round(size.width * ratio);
  canvas.height = Math.round(size.height * ratio);
  const context = canvas.getContext("2d")!;
  context.scale(ratio, ratio);
  return context;
}

/** Clears a canvas, with the font and colours of `styled`, and has `draw` fill it. */
function paint(
  context: CanvasRenderingContext2D,
  styled: Element,
  size: Size,
  draw: CanvasProps["draw"],
): void {
  const style = getComputedStyle(styled);
  const token = (name: string) => style.getPropertyValue(`--${name}`);
  context.fillStyle = token("bg");
  context.fillRect(0, 0, size.width, size.height);
  context.fillStyle = token("text");
  context.font = `${token("size-small")} ${token("font")}`;
  context.textBaseline = "middle";
  draw(context, { ...size, token });
}

export type ImageFormat = "png" | "svg";

/** Saves a picture that is not on screen. For SVG, draw only text, `fillRect` and each `Path`. */
export function saveImage(
  name: string,
  size: Size,
  draw: CanvasProps["draw"],
  format: ImageFormat = "png",
): void {
  const canvas = document.createElement("canvas");
  const fill = (context: CanvasRenderingContext2D) =>
    paint(context, document.querySelector(".cube")!, size, draw);
  if (format === "svg")
    return download(`${name}.svg`, recordSvg(sized(canvas, size, 1), size, fill));
  fill(sized(canvas, size, devicePixelRatio));
  downloadImage(name, canvas);
}

function Tooltip({ at, children }: { at: MouseEvent; children: ComponentChildren }) {
  const shift = (place: number, room: number) =>
    place > room * 0.7 ? "calc(-100% - 12px)" : "12px";
  const translate = `${shift(at.clientX, innerWidth)} ${shift(at.clientY, innerHeight)}`;
  return (
    <div
      class="tooltip"
      role="tooltip"
      style={{ left: `${at.clientX}px`, top: `${at.clientY}px`, translate }}
    >
      {children}
    </div>
  );
}

/** A picture that fills its parent, with a tooltip and a button that saves it as PNG. */
export function Canvas(props: CanvasProps) {
  const { name, draw } = props;
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const press = useRef<{ start: Point; last: Point; dragging: boolean } | null>(null);
  const [hover, setHover] = useState<PointerEvent | null>(null);
  const size = useSize(frame);
  const shownTheme = theme.value;

  useEffect(() => {
    if (size.width === 0 || size.height === 0) return;
    return effect(() =>
      paint(sized(canvas.current!, size, devicePixelRatio), frame.current!, size, draw),
    );
  }, [draw, size, shownTheme]);

  const pointOf = (event: MouseEvent): Point => {
    const { left, top } = frame.current!.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top, ...size };
  };
  const down = (event: PointerEvent) => {
    if (event.button !== 0) return;
    canvas.current!.setPointerCapture(event.pointerId);
    press.current = { start: pointOf(event), last: pointOf(event), dragging: false };
  };
  const move = (event: PointerEvent) => {
    const [held, now] = [press.current, pointOf(event)];
    if (held && props.onDrag) {
      held.dragging ||= Math.hypot(now.x - held.start.x, now.y - held.start.y) > dragThreshold;
    }
    setHover(held?.dragging ? null : event);
    if (!held?.dragging) return;
    props.onDrag?.({ start: held.start, last: held.last, now, done: false }, event);
    held.last = now;
  };
  const up = (event: PointerEvent) => {
    const [held, now] = [press.current, pointOf(event)];
    press.current = null;
    if (!held) return;
    if (!held.dragging) props.onClick?.(now, event);
    else props.onDrag?.({ start: held.start, last: held.last, now, done: true }, event);
  };
  const wheel = (event: WheelEvent) => {
    if (props.onWheel) event.preventDefault();
    props.onWheel?.(pointOf(event), event);
  };

  const tip = hover && props.tooltip?.(pointOf(hover));
  return (
    <div class="canvas" ref={frame}>
      <canvas
        ref={canvas}
        role="img"
        aria-label={name}
        tabIndex={props.onKeyDown && 0}
        onPointerDown={down}
        onPointerMove={move}
        onPointerUp={up}
        onPointerLeave={() => setHover(null)}
        onDblClick={(event) => props.onDoubleClick?.(pointOf(event))}
        onWheel={wheel}
        onKeyDown={props.onKeyDown}
      />
      <Button
        icon="download"
        title="Save as image"
        onClick={() => downloadImage(name, canvas.current!)}
      />
      {tip && <Tooltip at={hover}>{tip}</Tooltip>}
    </div>
  );
}
