import { Await, Button, formatValue, Select, shared, signal, type Size } from "../../api";
import { type TabProps, Toolbar, useAnswer, type Value } from "../../api";
import { valueAxis } from "../plotting/axes";
import { fill, stroke } from "../plotting/paint";
import { Plot } from "../plotting/Plot";
import { boxPath, clamp, contains, type Scene } from "../plotting/scene";
import { NoLocations, SubsetSelect } from "../plotting/subset";
import { optionsOf, type Statistic, statisticNames } from "../plotting/text";
import { captionOf, axisHeight, columnTitle, drawIterationAxis, type Iterations } from "./columns";

interface Series {
  name: string;
  /** A design token. */
  color: string;
  values: Value[];
}

const choice = shared<Statistic | "range">("bars.statistic", "range");
const choices = optionsOf({ range: "Minimum, mean, maximum", ...statisticNames });
const keptColors = ["series-2", "series-3", "series-4", "series-6"];
/** Kept plots outlive the tab. They show only where the iterations and the unit are theirs. */
const kept = signal<{ axes?: string; lines: Series[] }>({ lines: [] });

function barsOf({ statistics }: Iterations): Series[] {
  const series = (statistic: Statistic, color: string) => ({
    name: statisticNames[statistic],
    color,
    values: statistics[statistic],
  });
  return choice.value === "range"
    ? [series("min", "text-muted"), series("mean", "series-1"), series("max", "border-strong")]
    : [series(choice.value, "series-1")];
}

function barScene(data: Iterations, bars: Series[], lines: Series[], size: Size): Scene {
  const all = [...bars, ...lines];
  const numbers = all.flatMap(({ values }) => values.map((value) => value ?? 0));
  const [low, high] = [Math.min(0, ...numbers), Math.max(0, ...numbers)];
  const frame = {
    x: 4,
    y: 32,
    width: size.width - 16,
    height: Math.max(1, size.height - 32 - axisHeight),
  };
  const axis = valueAxis([low, high > low ? high : 1], data.scale, frame);
  const { area, yOf } = axis;
  const count = data.labels.length;
  const pitch = area.width / count;
  const edge = (column: number) => Math.round(area.x + column * pitch);
  const gap = pitch < 4 ? 0 : Math.ceil(pitch / 6);

  const drawColumn = (context: CanvasRenderingContext2D, colors: string[], column: number) => {
    const width = Math.max(1, edge(column + 1) - edge(column) - gap);
    const heights = bars.map(({ values }, at) => [yOf(values[column] ?? 0) - yOf(0), at] as const);
    // The longest first, so that each shows above the next.
    for (const [height, at] of heights.sort(([a], [b]) => Math.abs(b) - Math.abs(a))) {
      fill(
        context,
        boxPath({ x: edge(column) + (gap >> 1), y: yOf(0), width, height }),
        colors[at]!,
      );
    }
  };
  return {
    count,
    draw(context, surface) {
      axis.draw(context, surface);
      drawIterationAxis(context, surface, area, data);
      const colors = bars.map(({ color }) => surface.token(color));
      for (const column of data.labels.keys()) drawColumn(context, colors, column);
      for (const { values, color } of lines) {
        const steps = values.map((value, at) => {
          const joint = values[at - 1] == null ? "M" : "L";
          return value === null ? "" : `${joint}${edge(at)} ${yOf(value)}H${edge(at + 1)}`;
        });
        stroke(context, steps.join(""), surface.token(color), 2);
      }
    },
    itemAt: (point) => (contains(area, point) ? Math.floor((point.x - area.x) / pitch) : undefined),
    outline: (column) => boxPath({ ...area, x: edge(column), width: pitch }),
    neighbor: (column, [across]) => clamp(column + across, 0, count - 1),
    describe: (column) => ({
      title: columnTitle(data, column),
      facts: all.map(({ name, values }) => [name, formatValue(values[column] ?? null, data.scale)]),
    }),
  };
}

export function BarPlot({ view, summary }: TabProps) {
  const answer = useAnswer("iterations", { view, bins: 1 });
  const axes = JSON.stringify([view.report.paths, summary.loop, answer.value?.scale.unit]);
  const lines = kept.value.axes === axes ? kept.value.lines : [];
  const keep = () => {
    const statistic = choice.value === "range" ? "mean" : choice.value;
    const line = {
      name: `Kept ${lines.length + 1}: ${answer.value!.scale.subject}, ${statisticNames[statistic].toLowerCase()}`,
      color: keptColors[lines.length]!,
      values: answer.value!.statistics[statistic],
    };
    kept.value = { axes, lines: [...lines, line] };
  };
  const plot = (data: Iterations) => {
    if (data.bins.length === 0) return <NoLocations />;
    const bars = barsOf(data);
    return (
      <Plot
        name="Bar plot"
        hint={`Each bar is a statistic over the ${data.over}.`}
        caption={captionOf(data)}
        colorKey={[...bars, ...lines].map(({ color, name }) => [color, name])}
        layout={(size) => barScene(data, bars, lines, size)}
      />
    );
  };
  return (
    <>
      <Toolbar>
        <Select
          label="Statistic"
          hideLabel
          value={choice.value}
          options={choices}
          onChange={(value) => (choice.value = value)}
        />
        <SubsetSelect view={view} />
        <span class="spacer" />
        {lines.length > 0 && (
          <Button
            icon="close"
            title="Forget the kept plots"
            onClick={() => (kept.value = { lines: [] })}
          />
        )}
        <Button
          kind="quiet"
          title="Keep this plot as a line, to compare it with another selection"
          disabled={!answer.value || answer.loading || lines.length === keptColors.length}
          onClick={keep}
        >
          Keep
        </Button>
      </Toolbar>
      <Await value={answer}>{plot}</Await>
    </>
  );
}
