import { type Point, useState } from "../../api";
import { arrows, type PlotProps } from "./Plot";
import { clamp } from "./scene";

export interface Camera {
  zoom: number;
  /** How far the picture's middle is moved, in pixels. */
  x: number;
  y: number;
  /** In radians, added to the picture's own angles. */
  turn: number;
  tilt: number;
}

/** The change of angles that a drag makes. */
export type Rotation = (last: Point, now: Point, camera: Camera) => { turn: number; tilt: number };

const home: Camera = { zoom: 1, x: 0, y: 0, turn: 0, tilt: 0 };

/** Zooms and pans a plot. With `rotation`, a drag rotates it and Shift+drag pans. */
export function useCamera(rotation?: Rotation) {
  const [camera, setCamera] = useState(home);
  const pan = (x: number, y: number) => setCamera((at) => ({ ...at, x: at.x + x, y: at.y + y }));
  const rotate = ({ turn, tilt }: ReturnType<Rotation>) =>
    setCamera((at) => ({ ...at, turn: at.turn + turn, tilt: clamp(at.tilt + tilt, -0.3, 1.1) }));
  /** Keeps in place what is at (x, y) from the middle. */
  const zoomBy = (factor: number, x = 0, y = 0) =>
    setCamera((at) => {
      const zoom = clamp(at.zoom * factor, 0.5, 200);
      const grown = zoom / at.zoom;
      return { ...at, zoom, x: x + (at.x - x) * grown, y: y + (at.y - y) * grown };
    });
  const reset = () => setCamera(home);

  const keys: PlotProps["keys"] = { "+": () => zoomBy(1.25), "-": () => zoomBy(0.8), "0": reset };
  for (const [key, [x, y]] of Object.entries(arrows)) {
    keys[`Shift+${key}`] = () => pan(-40 * x, -40 * y);
    if (rotation) keys[`Ctrl+${key}`] = () => rotate({ turn: (x * Math.PI) / 12, tilt: y / 10 });
  }
  const controls: Pick<PlotProps, "onDrag" | "onWheel" | "keys"> = {
    keys,
    onDrag: ({ last, now }, event) =>
      rotation && !event.shiftKey
        ? rotate(rotation(last, now, camera))
        : pan(now.x - last.x, now.y - last.y),
    onWheel: ({ x, y, width, height }, { deltaY }) =>
      zoomBy(Math.exp(-deltaY / 500), x - width / 2, y - height / 2),
  };
  return { camera, controls, reset, isMoved: camera !== home };
}
