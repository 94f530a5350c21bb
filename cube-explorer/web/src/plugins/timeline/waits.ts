import type { Span, Surface, TimelineFrame } from "../../api";
import { fill, stroke } from "../plotting/paint";

const hatchGap = 6;

/** Pales and hatches the stretches of a row that lie between each two of `edges`. */
export function shadeWaiting(
  context: CanvasRenderingContext2D,
  { token }: Surface,
  edges: number[],
  [top, bottom]: Span,
): void {
  if (edges.length === 0) return;
  const height = bottom - top;
  let [boxes, hatches] = ["", ""];
  for (let at = 0; at < edges.length; at += 2) {
    const [left, right] = [edges[at]!, edges[at + 1]!];
    boxes += `M${left} ${top}H${right}V${bottom}H${left}z`;
    // Each line rises from `foot` by one pixel for each that it goes right.
    for (
      let foot = hatchGap * Math.ceil((left - height) / hatchGap);
      foot < right;
      foot += hatchGap
    ) {
      const [from, to] = [Math.max(foot, left), Math.min(foot + height, right)];
      hatches += `M${from} ${bottom - (from - foot)}L${to} ${bottom - (to - foot)}`;
    }
  }
  fill(context, boxes, token("bg"), 0.45);
  context.globalAlpha = 0.35;
  stroke(context, hatches, token("text"));
  context.globalAlpha = 1;
}

interface Placed {
  frame: TimelineFrame;
  rowHeight: number;
  xOfColumn(column: number): number;
}

/** A line along the bottom of the rows, which goes over to another where a wait ends. */
export function drawCriticalPath(
  picture: Placed,
  context: CanvasRenderingContext2D,
  { token }: Surface,
): void {
  const { frame, rowHeight } = picture;
  let [along, across] = ["", ""];
  frame.criticalPath.forEach(([first, end, slot], at) => {
    const yOf = (row: number) => (row + 1) * rowHeight - 2;
    const [x, before] = [picture.xOfColumn(first), frame.criticalPath[at - 1]];
    along += `M${x} ${yOf(slot)}H${picture.xOfColumn(end)}`;
    // Where it changes rows in every few columns, the steps would hide all else.
    if (before?.[1] === first && end - before[0] > 8)
      across += `M${x} ${yOf(before[2])}V${yOf(slot)}`;
  });
  if (across) stroke(context, across, token("danger"));
  if (along) stroke(context, along, token("danger"), 3);
}
