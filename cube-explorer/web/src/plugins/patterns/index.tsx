import "./patterns.css";
import { ask, Await, computed, Empty, formatNumber, select, selection, signal } from "../../api";
import { attempt, Button, Facts, Table, useAnswer } from "../../api";
import type { Pattern, Plugin, TableColumn, TabProps } from "../../api";
import { analyzeTrace } from "../timeline/profile";

type Instance = Pattern["worst"][number];

const seconds = (value: number | null) => formatNumber(value, { detailed: true });

function timeColumn<Row>(title: string, value: (row: Row) => number | null): TableColumn<Row> {
  return { title, numeric: true, value, render: (row) => seconds(value(row)) };
}

/** Whiskers from the shortest to the longest instance, on a scale from 0 to `top`. */
function Box({
  pattern: { min, q1, median, q3, max, mean },
  top,
}: {
  pattern: Pattern;
  top: number;
}) {
  if (min === null || max === null || !(top > 0)) return null;
  const x = (value: number) => `${(100 * value) / top}%`;
  const tick = (value: number | null, kind?: string) =>
    value !== null && <line class={kind} x1={x(value)} x2={x(value)} y1="2" y2="14" />;
  return (
    <svg class="pattern-box" role="img" aria-label={`From ${seconds(min)} to ${seconds(max)} s`}>
      <line x1={x(min)} x2={x(max)} y1="8" y2="8" />
      {q1 !== null && q3 !== null && <rect x={x(q1)} width={x(q3 - q1)} y="2" height="12" />}
      {tick(min)}
      {tick(max)}
      {tick(mean, "mean")}
      {tick(median, "median")}
    </svg>
  );
}

const instanceColumns: TableColumn<Instance>[] = [
  { title: "Worst instances", value: (instance) => instance.label },
  timeColumn("Enter [s]", (instance) => instance.enter),
  timeColumn("Exit [s]", (instance) => instance.exit),
  timeColumn("Wait [s]", (instance) => instance.duration),
];

const callPathColumns: TableColumn<Instance>[] = [
  { title: "Worst call paths", value: (instance) => instance.label },
  timeColumn("Wait [s]", (instance) => instance.duration),
];

const figures = [
  ["Sum [s]", "sum"],
  ["Shortest", "min"],
  ["Lower quartile", "q1"],
  ["Median", "median"],
  ["Upper quartile", "q3"],
  ["Longest", "max"],
  ["Mean", "mean"],
  ["Variance", "variance"],
] as const;

const isSelected = ({ metric }: Pattern) => metric !== null && selection("metric").includes(metric);

function Details({ pattern }: { pattern: Pattern }) {
  const known = figures.filter(([, key]) => pattern[key] !== null);
  return (
    <section>
      <div class="stack padded">
        <h3>{pattern.title}</h3>
        <Facts facts={known.map(([title, key]) => [title, seconds(pattern[key])])} />
      </div>
      {pattern.worst.length > 0 && (
        <Table
          name={`Worst instances of ${pattern.name}`}
          columns={pattern.count === null ? callPathColumns : instanceColumns}
          rows={pattern.worst}
          onSelect={({ row }) => row !== null && select("call", [row])}
        />
      )}
    </section>
  );
}

function Offer() {
  const action = (
    <Button kind="primary" onClick={() => attempt(analyzeTrace)}>
      Analyze the trace
    </Button>
  );
  return (
    <Empty title="Who waits for whom?" action={action}>
      The trace of this run can tell.
    </Empty>
  );
}

function Patterns({ view: { report } }: TabProps) {
  return (
    <Await value={useAnswer("patterns", { view: { report } })}>
      {({ patterns }) => {
        if (patterns.length === 0)
          return <Empty title="No wait states">None was found in this run.</Empty>;
        const top = patterns.reduce((most, { max }) => Math.max(most, max ?? 0), 0);
        const columns: TableColumn<Pattern>[] = [
          { title: "Pattern", value: ({ title }) => title },
          timeColumn("Sum [s]", ({ sum }) => sum),
        ];
        if (patterns.some(({ count }) => count !== null))
          columns.push(
            { title: "Count", numeric: true, value: ({ count }) => count },
            {
              title: `0 to ${seconds(top)} s`,
              value: ({ max }) => max,
              render: (pattern) => <Box pattern={pattern} top={top} />,
            },
          );
        return (
          <div class="scroll patterns">
            <Table
              name="Patterns"
              columns={columns}
              rows={patterns.toSorted((a, b) => (b.sum ?? 0) - (a.sum ?? 0))}
              isSelected={isSelected}
              onSelect={({ metric }) => metric !== null && select("metric", [metric])}
            />
            {patterns.filter(isSelected).map((pattern) => (
              <Details key={pattern.name} pattern={pattern} />
            ))}
          </div>
        );
      }}
    </Await>
  );
}

export default {
  name: "Pattern statistics",
  help: "Shows the wait states of an analysed trace, and marks their worst instances.",
  setup(cube) {
    const withWorst = signal<Pattern[]>([]);
    const reportKey = computed(() =>
      cube.summary.value?.hasPatterns ? JSON.stringify(cube.view.value?.report) : undefined,
    );
    cube.effect(() => {
      withWorst.value = [];
      const key = reportKey.value;
      if (!key) return;
      void cube.attempt(async () => {
        const { patterns } = await ask("patterns", { view: { report: JSON.parse(key) } });
        if (key === reportKey.peek())
          withWorst.value = patterns.filter(({ worst }) => worst.length);
      });
    });
    cube.addMarker(({ id, last, state }, tree) => {
      const color = "var(--warning)";
      const places = withWorst.value.flatMap((pattern) => {
        if (tree === "metric") return [pattern.metric];
        return tree === "call" && isSelected(pattern) ? pattern.worst.map(({ row }) => row) : [];
      });
      if (places.includes(id))
        return tree === "metric" ? { color, frame: "dotted" } : { color, badge: "worst" };
      const isBelow = (row: number | null) => row !== null && row > id && row <= last;
      return state === "collapsed" && places.some(isBelow) ? { color, frame: "solid" } : null;
    });
    cube.addTab({
      id: "patterns",
      title: "Wait states",
      place: "side",
      order: 70,
      when: ({ hasPatterns, trace }) => hasPatterns || Boolean(trace?.isOtf2),
      component: (props) => (props.summary.hasPatterns ? <Patterns {...props} /> : <Offer />),
    });
  },
} satisfies Plugin;
