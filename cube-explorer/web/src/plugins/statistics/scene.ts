import { describeCount, formatOnScale, formatValue, Path } from "../../api";
import type { RowId, Size, Statistics } from "../../api";
import { valueAxis } from "../plotting/axes";
import { fill, label, markSelected, sharp, stroke, widthOf } from "../plotting/paint";
import { boxPath, clamp, contains, type Scene } from "../plotting/scene";
import { type Statistic, statisticNames, statistics } from "../plotting/text";

export type Interval = readonly [number, number];

interface Look {
  violin: boolean;
  zoom?: Interval;
  /** The heights between which the user is dragging. */
  dragged?: Interval;
  selected: RowId[];
}

const lineHeight = 16;
const dot = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

export function axisOf({ min, max, scale }: Statistics, size: Size, zoom?: Interval) {
  const frame = { x: 4, y: 32, width: size.width - 16, height: Math.max(1, size.height - 44) };
  return valueAxis(zoom ?? [min!, max!], scale, frame);
}

/** Moves sorted heights apart until their lines of text do not overlap, but not past `bottom`. */
function spread(heights: number[], bottom: number): number[] {
  let last = -Infinity;
  return heights
    .map((y) => (last = Math.max(y, last + lineHeight)))
    .map((y, at) => Math.min(y, bottom - (heights.length - 1 - at) * lineHeight));
}

/** Item 0 is the box, and the outliers follow. */
export function boxScene(data: Statistics, look: Look, size: Size): Scene {
  const { outliers, scale, density } = data;
  const axis = axisOf(data, size, look.zoom);
  const { area } = axis;
  const inSight = (y: number) => y > area.y - 1 && y < area.y + area.height + 1;
  const yOf = (name: Statistic) => sharp(axis.yOf(data[name] ?? NaN));
  const textOf = (name: Statistic) => formatOnScale(data[name], scale);

  const right = area.x + area.width;
  const labelsAt = right - widthOf(statistics.map(textOf)) - 88;
  const middle = sharp((area.x + labelsAt - 24) / 2);
  const reach = clamp(middle - area.x - 8, 8, 140);
  const half = Math.round(look.violin ? Math.min(10, reach) : Math.min(44, reach));
  const box = { x: middle - half, y: yOf("q3"), width: 2 * half, height: yOf("q1") - yOf("q3") };
  const whole = { ...box, y: yOf("max") - 4, height: yOf("min") - yOf("max") + 8 };
  const named = statistics.filter((name) => inSight(yOf(name))).sort((a, b) => yOf(a) - yOf(b));
  const lines = spread(named.map(yOf), area.y + area.height);

  // Outliers that would cover each other step aside in turn.
  const downwards = outliers
    .map((_, at) => at)
    .sort((a, b) => outliers[b]!.value - outliers[a]!.value);
  const dots: [number, number][] = [];
  const lanes: number[] = [];
  for (const at of downwards) {
    const y = axis.yOf(outliers[at]!.value);
    let lane = 0;
    while (y - (lanes[lane] ?? -Infinity) < 8) lane++;
    lanes[lane] = y;
    dots[at] = [middle + (lane % 2 ? 1 : -1) * ((8 * Math.ceil(lane / 2)) % reach), y];
  }
  const walk = [0, ...downwards.filter((at) => inSight(dots[at]![1])).map((at) => at + 1)];

  const violin = () => {
    const side = (sign: number) =>
      density.map((width, at) => {
        const y = yOf("min") + ((yOf("max") - yOf("min")) * at) / (density.length - 1);
        return `${middle + sign * reach * width} ${y}`;
      });
    return `M${[...side(1), ...side(-1).reverse()].join("L")}z`;
  };
  const { compared } = data;
  const population = compared ? describeCount(compared) : "";
  const holders: Partial<Record<Statistic, string>> = {
    min: compared?.lowest.label,
    max: compared?.highest.label,
  };
  const draw: Scene["draw"] = (context, surface) => {
    const { token } = surface;
    const [ink, muted] = [token("series-1"), token("text-muted")];
    const rule = (name: Statistic, width = half) => `M${middle - width} ${yOf(name)}h${2 * width}`;
    axis.draw(context, surface, labelsAt - 24);
    label(context, population, [right, area.y - 16], {
      color: muted,
      align: "right",
    });
    named.forEach((name, at) => {
      const y = lines[at]!;
      const leader = `M${middle + half + 4} ${yOf(name)}H${labelsAt - 22}L${labelsAt - 8} ${y}h4`;
      stroke(context, leader, token("border-strong"), 1, [1, 2]);
      label(context, statisticNames[name], [labelsAt, y], { color: muted });
      label(context, textOf(name), [right, y], { color: token("text"), align: "right" });
    });

    context.save();
    context.clip(new Path(boxPath({ ...area, y: area.y - 6, height: area.height + 12 })));
    if (look.violin && density.length > 1) {
      fill(context, violin(), ink, 0.18);
      stroke(context, violin(), ink);
    }
    const whiskers = `M${middle} ${yOf("max")}V${yOf("min")}`;
    stroke(context, whiskers + rule("max", half / 2) + rule("min", half / 2), muted);
    fill(context, boxPath(box), token("bg"));
    fill(context, boxPath(box), ink, 0.35);
    stroke(context, boxPath(box), ink);
    stroke(context, rule("median"), token("text"), 2);
    stroke(context, rule("mean"), token("text"), 1, [4, 3]);
    dots.forEach(([x, y], at) => {
      fill(context, dot(x, y, 3.5), token("series-6"));
      if (look.selected.includes(outliers[at]!.row)) markSelected(context, surface, dot(x, y, 6));
    });
    if (look.dragged) {
      const [from, to] = look.dragged;
      fill(context, boxPath({ ...area, y: from, height: to - from }), token("accent"), 0.15);
    }
    context.restore();
  };

  return {
    count: 1 + outliers.length,
    draw,
    itemAt(point) {
      const distances = dots.map(([x, y]) => Math.hypot(x - point.x, y - point.y));
      const nearest = Math.min(...distances);
      if (nearest <= 7) return 1 + distances.indexOf(nearest);
      return contains(whole, point) ? 0 : undefined;
    },
    outline: (item) => (item === 0 ? boxPath(box) : dot(...dots[item - 1]!, 6)),
    neighbor: (item, [across, down]) => walk[walk.indexOf(item) + across + down],
    describe(item) {
      const outlier = outliers[item - 1];
      if (outlier) {
        return { title: outlier.label, facts: [["Value", formatValue(outlier.value, scale)]] };
      }
      return {
        title: population,
        facts: statistics.map((name) => {
          const value = formatValue(data[name], scale);
          return [statisticNames[name], holders[name] ? `${value} (${holders[name]})` : value];
        }),
      };
    },
  };
}
