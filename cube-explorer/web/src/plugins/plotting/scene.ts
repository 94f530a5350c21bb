import type { ComponentChildren } from "preact";
import type { Point, Surface } from "../../api";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Across and down, each -1, 0 or 1. */
export type Direction = readonly [number, number];

export interface Description {
  title: ComponentChildren;
  facts: [string, ComponentChildren][];
}

/** A plot laid out for one size. Its items, which the user can point at, are numbered from 0. */
export interface Scene {
  count: number;
  draw: (context: CanvasRenderingContext2D, surface: Surface) => void;
  itemAt: (point: Point) => number | undefined;
  /** An SVG path around an item. */
  outline: (item: number) => string;
  describe: (item: number) => Description;
  /** Where an arrow key leads, if anywhere. */
  neighbor: (item: number, direction: Direction) => number | undefined;
  /** Where the first arrow key leads; item 0 by default. */
  entry?: number;
}

export const clamp = (value: number, low: number, high: number): number =>
  Math.max(low, Math.min(value, high));

export const range = (count: number): number[] => Array.from({ length: count }, (_, at) => at);

/** The result of `findIndex` as an item. */
export const found = (index: number): number | undefined => (index < 0 ? undefined : index);

export const boxPath = ({ x, y, width, height }: Box): string =>
  `M${x} ${y}h${width}v${height}h${-width}z`;

export const contains = (box: Box, { x, y }: Point): boolean =>
  x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
