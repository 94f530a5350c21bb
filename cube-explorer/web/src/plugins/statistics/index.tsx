import { Await, Button, formatNumber, formatOnScale, type Plugin, select, Select } from "../../api";
import { selection, shared, type Statistics, Table, type TabProps, Toolbar } from "../../api";
import { describeCompared, describeCount, useAnswer, useState } from "../../api";
import { Plot, type PlotProps } from "../plotting/Plot";
import { clamp } from "../plotting/scene";
import { useStateOf } from "../plotting/state";
import { NoLocations, SubsetSelect } from "../plotting/subset";
import { optionsOf, statisticNames, statistics } from "../plotting/text";
import { axisOf, boxScene, type Interval } from "./scene";

const shape = shared<"box" | "violin">("statistics.shape", "box");
const showsStreams = shared("statistics.streams", false);
const showsNumbers = shared("statistics.numbers", false);

/** The square of a small number is below the threshold of zero, and yet is none. */
const formatSquare = (value: number | null) =>
  value && value < 1e-6 ? value.toExponential(3) : formatNumber(value, { detailed: true });

function Numbers({ data }: { data: Statistics }) {
  if (!data.compared) return null;
  const { lowest, highest } = data.compared;
  const rows: { name: string; value: number | null; text?: string; row?: number }[] = [
    { name: "Over", value: data.count, text: describeCount(data.compared) },
    ...statistics.map((name) => ({ name: statisticNames[name], value: data[name] })),
    { name: "Standard deviation", value: data.deviation },
    { name: "Variance", value: data.variance, text: formatSquare(data.variance) },
    { name: `Highest: ${highest.label}`, value: data.max, row: highest.row },
    { name: `Lowest: ${lowest.label}`, value: data.min, row: lowest.row },
    ...data.outliers.map(({ label, ...rest }) => ({ name: `Outlier: ${label}`, ...rest })),
  ];
  return (
    <div class="plot-details">
      <Table
        name="Statistics"
        rows={rows}
        onSelect={({ row }) => row !== undefined && select("system", [row])}
        isSelected={({ row }) => row !== undefined && selection("system").includes(row)}
        columns={[
          { title: "Statistic", value: (row) => row.name },
          {
            title: "Value",
            numeric: true,
            value: (row) => row.value,
            render: (row) => row.text ?? formatOnScale(row.value, data.scale),
          },
        ]}
      />
    </div>
  );
}

function StatisticsTab({ view }: TabProps) {
  const answer = useAnswer("statistics", { view, streams: showsStreams.value });
  // A zoom belongs to one range of values; with other values it would show nothing.
  const extent = `${answer.value?.min} ${answer.value?.max}`;
  const [zoom, setZoom] = useStateOf<Interval>(extent);
  const [dragged, setDragged] = useState<Interval>();
  const reset = () => setZoom(undefined);
  const look = { violin: shape.value === "violin", zoom, dragged, selected: selection("system") };

  const plot = (data: Statistics) => {
    const { min, max, median } = data;
    if (min === null || max === null || median === null) return <NoLocations />;
    const zoomTo = (low: number, high: number) => {
      const to = [clamp(low, min, max), clamp(high, min, max)] as const;
      if (to[1] - to[0] > 1e-6 * (max - min)) setZoom(to);
    };
    const zoomBy = (factor: number, item = 0) => {
      const [low, high] = zoom ?? [min, max];
      const center = data.outliers[item - 1]?.value ?? median;
      zoomTo(center + (low - center) * factor, center + (high - center) * factor);
    };
    const onDrag: PlotProps["onDrag"] = ({ start, now, done }) => {
      setDragged(done ? undefined : [start.y, now.y]);
      const { valueAt } = axisOf(data, now, zoom);
      if (done) zoomTo(valueAt(Math.max(start.y, now.y)), valueAt(Math.min(start.y, now.y)));
    };
    const onPick = (item: number, toggle: boolean) => {
      const outlier = data.outliers[item - 1];
      if (outlier) void select("system", [outlier.row], toggle);
      else showsNumbers.value = true;
    };
    return (
      <>
        <Plot
          name="Distribution"
          caption={data.scale.subject}
          hint={`${data.compared ? describeCompared(data.compared) : ""} ${data.outliers.length > 0 ? "Click an outlier to select it. " : ""}Drag to zoom.`}
          layout={(size) => boxScene(data, look, size)}
          onDrag={onDrag}
          onPick={onPick}
          keys={{ "+": (item) => zoomBy(0.5, item), "-": (item) => zoomBy(2, item), "0": reset }}
        />
        {showsNumbers.value && <Numbers data={data} />}
      </>
    );
  };

  return (
    <>
      <Toolbar>
        <Select
          label="Shape"
          hideLabel
          value={shape.value}
          options={optionsOf({ box: "Box plot", violin: "Violin plot" })}
          onChange={(value) => (shape.value = value)}
        />
        <SubsetSelect view={view} />
        {answer.value?.hasStreamsApart && (
          <Button
            kind="quiet"
            pressed={showsStreams.value}
            onClick={() => (showsStreams.value = !showsStreams.value)}
          >
            Streams
          </Button>
        )}
        <span class="spacer" />
        {zoom && (
          <Button kind="quiet" onClick={reset}>
            Reset
          </Button>
        )}
        <Button
          kind="quiet"
          pressed={showsNumbers.value}
          onClick={() => (showsNumbers.value = !showsNumbers.value)}
        >
          Numbers
        </Button>
      </Toolbar>
      <Await value={answer}>{plot}</Await>
    </>
  );
}

export default {
  name: "System statistics",
  help: "Box and violin plots of the values of threads or processes, with their outliers.",
  setup(cube) {
    cube.addTab({
      id: "statistics",
      title: "Statistics",
      place: "system",
      order: 10,
      component: StatisticsTab,
    });
  },
} satisfies Plugin;
