import { type Answer, type Arc, formatValue, type Size, textColorOn } from "../../api";
import type { Camera, Rotation } from "../plotting/camera";
import { spanAt, spanBeside } from "../plotting/levels";
import { fill, label, markSelected, stroke } from "../plotting/paint";
import type { Scene } from "../plotting/scene";
import { counted, percent } from "../plotting/text";

const circle = 2 * Math.PI;

const centerOf = ({ width, height }: Size, camera: Camera) =>
  [width / 2 + camera.x, height / 2 + camera.y] as const;

export const aroundCenter: Rotation = (last, now, camera) => {
  const [x, y] = centerOf(now, camera);
  return { turn: Math.atan2(now.y - y, now.x - x) - Math.atan2(last.y - y, last.x - x), tilt: 0 };
};

export function sunburstScene(
  { arcs, scale }: Answer<"sunburst">,
  colorOf: (arc: Arc) => string,
  camera: Camera,
  size: Size,
): Scene {
  const [x, y] = centerOf(size, camera);
  const inmost = arcs[0]!.depth;
  const rings = arcs.reduce((most, arc) => Math.max(most, arc.depth - inmost + 1), 1);
  const radius = Math.max(1, Math.min(size.width, size.height) / 2 - 14);
  const thickness = camera.zoom * Math.min(radius / rings, 110);
  // The first location is at twelve o'clock, and the others follow clockwise.
  const north = camera.turn - circle / 4;
  const place = (r: number, at: number) =>
    [x + r * Math.cos(north + at * circle), y + r * Math.sin(north + at * circle)] as const;

  const pathOf = ({ depth, start, width }: Arc) => {
    const [inner, outer] = [(depth - inmost) * thickness, (depth - inmost + 1) * thickness];
    const [middle, end] = [start + width / 2, start + width];
    // In two halves, since an SVG arc cannot be a full circle.
    const bend = (r: number, sweep: number, to: number) =>
      [middle, to].map((at) => `A${r} ${r} 0 0 ${sweep} ${place(r, at)}`).join("");
    const back = `${width > 1 - 1e-9 ? "M" : "L"}${place(inner, end)}${bend(inner, 0, start)}`;
    return `M${place(outer, start)}${bend(outer, 1, end)}${back}z`;
  };
  const lengthOf = (arc: Arc) => arc.width * circle * (arc.depth - inmost + 0.5) * thickness;

  const drawLabel = (context: CanvasRenderingContext2D, arc: Arc) => {
    const [length, r] = [lengthOf(arc), (arc.depth - inmost + 0.5) * thickness];
    if (length < 13 || thickness < 24 || arc.count > 1) return;
    const style = { color: textColorOn(colorOf(arc)), align: "center" } as const;
    if (arc.depth === inmost && arc.width > 1 - 1e-9) {
      return label(context, arc.label, [x, y], { ...style, width: 2 * thickness - 10 });
    }
    // Straight text along a ring must not leave it.
    const along = Math.min(0.8 * length, 1.6 * Math.sqrt(r * thickness));
    const middle = arc.start + arc.width / 2;
    const angle = north + middle * circle + (along > thickness ? circle / 4 : 0);
    context.save();
    context.translate(...place(r, middle));
    context.rotate(Math.cos(angle) < -1e-9 ? angle + circle / 2 : angle);
    const width = Math.max(along, thickness - 6);
    // Where "Process 12" has no room, "12" tells more than "Proc…".
    const number = context.measureText(arc.label).width > width && / \d+$/.exec(arc.label);
    label(context, number ? number[0].trim() : arc.label, [0, 0], { ...style, width });
    context.restore();
  };

  return {
    count: arcs.length,
    draw(context, surface) {
      for (const arc of arcs) {
        const [path, color] = [pathOf(arc), colorOf(arc)];
        fill(context, path, color);
        // Borders would hide thin arcs, and an arc of zero has nothing but its border.
        const border = surface.token(arc.value === 0 ? "border" : "bg");
        stroke(context, path, lengthOf(arc) > 5 ? border : color);
      }
      for (const arc of arcs) drawLabel(context, arc);
      markSelected(
        context,
        surface,
        arcs
          .filter((arc) => arc.selected)
          .map(pathOf)
          .join(""),
      );
    },
    itemAt(point) {
      const turns = (Math.atan2(point.y - y, point.x - x) - north) / circle;
      const ring = Math.floor(Math.hypot(point.x - x, point.y - y) / thickness);
      return spanAt(arcs, inmost + ring, turns - Math.floor(turns));
    },
    outline: (item) => pathOf(arcs[item]!),
    neighbor: (item, direction) => spanBeside(arcs, item, direction),
    describe(item) {
      const { label, count, value, colour } = arcs[item]!;
      return {
        title: count > 1 ? `${counted(count, "row")} from ${label}` : label,
        facts: [
          [count > 1 ? "Mean" : "Value", formatValue(value, scale)],
          ["Of its ring's largest", percent(colour)],
        ],
      };
    },
  };
}
