import type { ComponentProps } from "preact";
import {
  Canvas,
  Facts,
  type ImageFormat,
  Legend,
  type Point,
  SaveButton,
  type Size,
} from "../../api";
import { useMemo, useRef, useSize, useState } from "../../api";
import { type Legends, savePlot } from "./image";
import type { Description, Direction, Scene } from "./scene";
import { useStateOf } from "./state";
import "./plot.css";

export interface PlotProps
  extends Legends, Pick<ComponentProps<typeof Canvas>, "onDrag" | "onWheel"> {
  /** Names the picture for screen readers, and its image file. */
  name: string;
  /** What the mouse does; it gives way to the item that the arrow keys are on. */
  hint: string;
  /** When it changes, the items are others, and the arrow keys start anew. */
  subject?: string;
  /** The colours of the key are drawn as tints. */
  tinted?: boolean;
  layout: (size: Size) => Scene;
  /** A click or Enter; `toggle` is with Ctrl. */
  onPick?: (item: number, toggle: boolean) => void;
  /** A double click or Space. */
  onOpen?: (item: number) => void;
  /** An arrow key has led to this item. */
  onReach?: (item: number) => void;
  /** Further keys, such as "+" or "Shift+ArrowUp". They get the item that the arrow keys are on. */
  keys?: Record<string, (item?: number) => void>;
}

export const arrows: Record<string, Direction> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

function Reading({ title, facts }: Description) {
  return (
    <>
      <b>{title}</b>
      {facts.map(([name, value]) => (
        <span key={name}>
          {` · ${name} `}
          <b>{value}</b>
        </span>
      ))}
    </>
  );
}

/** Gives a scene its tooltip, keyboard cursor, legend and image file. */
export function Plot(props: PlotProps) {
  const { name, layout, shading, colorKey, onPick, onOpen } = props;
  const frame = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  // Pointing must not lay out or paint again, so the outlines lie in a layer above the canvas.
  const scene = useMemo(() => layout(size), [layout, size]);
  const [pointer, setPointer] = useState<Point>();
  const [reached, setReached] = useStateOf<number>(props.subject);
  const cursor = reached !== undefined && reached < scene.count ? reached : undefined;
  const pointed = pointer && scene.itemAt(pointer);

  const withItem = <T,>(item: number | undefined, use: (item: number) => T) =>
    item === undefined ? undefined : use(item);
  const move = (direction: Direction) => {
    if (scene.count === 0) return;
    const next = withItem(cursor, (item) => scene.neighbor(item, direction) ?? item);
    const item = next ?? scene.entry ?? 0;
    setReached(item);
    props.onReach?.(item);
  };
  const actionOf = ({ key, shiftKey, altKey, ctrlKey, metaKey }: KeyboardEvent) => {
    const control = ctrlKey || metaKey;
    if (key === "Enter") return () => withItem(cursor, (item) => onPick?.(item, control));
    if (altKey || (control && !arrows[key])) return undefined;
    if (key === " ") return () => withItem(cursor, (item) => onOpen?.(item));
    if (!arrows[key]) return props.keys?.[key];
    if (control || shiftKey) return props.keys?.[`${control ? "Ctrl" : "Shift"}+${key}`];
    return () => move(arrows[key]!);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const action = actionOf(event);
    if (action) event.preventDefault();
    action?.(cursor);
  };
  const tooltip = (point: Point) =>
    withItem(scene.itemAt(point), (item) => {
      const { title, facts } = scene.describe(item);
      return (
        <div class="plot-tip">
          <h3>{title}</h3>
          <Facts facts={facts} />
        </div>
      );
    });
  const follow = (event: PointerEvent) => {
    const { left, top } = frame.current!.getBoundingClientRect();
    const point = { x: event.clientX - left, y: event.clientY - top, ...size };
    setPointer(event.buttons ? undefined : point);
  };
  const save = (format: ImageFormat) => () => savePlot(name, scene, size, props, format);

  return (
    <div class="plot fill">
      <div
        class="plot-frame fill"
        ref={frame}
        data-pointing={pointed !== undefined && onPick !== undefined}
        onPointerMove={follow}
        onPointerLeave={() => setPointer(undefined)}
        onPointerDown={() => setReached(undefined)}
        onFocusOut={() => setReached(undefined)}
      >
        <Canvas
          name={name}
          draw={scene.draw}
          tooltip={tooltip}
          onClick={(point, { ctrlKey, metaKey }) =>
            withItem(scene.itemAt(point), (item) => onPick?.(item, ctrlKey || metaKey))
          }
          onDoubleClick={(point) => withItem(scene.itemAt(point), (item) => onOpen?.(item))}
          onDrag={props.onDrag}
          onWheel={props.onWheel}
          onKeyDown={onKeyDown}
        />
        <svg aria-hidden="true">
          <path d={withItem(pointed, scene.outline)} />
          <path class="plot-cursor" d={withItem(cursor, scene.outline)} />
        </svg>
      </div>
      <div class="plot-foot">
        <div role="status" aria-label={`${name} reading`}>
          {cursor === undefined ? (
            <>
              <p class="clip" title={props.caption}>
                <b>{props.caption}</b>
              </p>
              <p class="clip" title={props.hint}>
                {props.hint}
              </p>
            </>
          ) : (
            <Reading {...scene.describe(cursor)} />
          )}
        </div>
        <SaveButton title="Save as image" formats={{ PNG: save("png"), SVG: save("svg") }} />
      </div>
      {colorKey && (
        <ul class="plot-key" aria-label="Colours" data-tinted={props.tinted}>
          {colorKey.map(([color, meaning]) => (
            <li key={meaning}>
              <i style={{ background: `var(--${color})` }} />
              {meaning}
            </li>
          ))}
        </ul>
      )}
      {shading && (
        <Legend scale={shading.scale} min={shading.min}>
          {shading.isOwn && "own range"}
        </Legend>
      )}
    </div>
  );
}
