import "./filter.css";
import {
  ask,
  Button,
  download,
  Failure,
  formatNumber,
  Loading,
  shared,
  showTab,
  signal,
} from "../../api";
import { Table, Toolbar, useAnswer, useEffect, useRef } from "../../api";
import type { Answer, CommandContext, Plugin, ScoreLine, TableColumn, TabProps } from "../../api";
import { type Verdict, withRegion, withRules } from "./rules";

const filter = shared("filter", "", { lasts: true });
/** The regions that the filter removes, while its tab is shown. */
const removed = signal(new Set<string>());

function formatBytes(bytes: number): string {
  const power = [1, 2, 3, 4].filter((exponent) => bytes >= 1024 ** exponent).length;
  return `${(bytes / 1024 ** power).toFixed(power && 1)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** The next whole megabyte above, which is what `cube score` tells the user to set. */
function formatSetting(bytes: number): string {
  return `${Math.floor(bytes / 1024 ** 2) + 1}MB`;
}

function decide(verdict: Verdict, patterns: string[], block: "REGION" | "FILE" = "REGION"): void {
  if (patterns.length > 0) filter.value = withRules(filter.value, block, verdict, patterns);
}

const microseconds = ({ time, visits }: ScoreLine) => (visits ? (1e6 * time) / visits : null);

const columnsOf = ({ excludedFiles }: Answer<"score">): TableColumn<ScoreLine>[] => [
  {
    title: "✓",
    value: ({ filtered }) => (filtered ? "no" : "yes"),
    render: ({ name, pattern, filtered, canFilter }) => (
      <input
        type="checkbox"
        aria-label={`Keep ${name}`}
        title={canFilter ? undefined : "Score-P cannot filter this kind of region"}
        checked={!filtered}
        disabled={!canFilter}
        onChange={() => {
          if (filtered) filter.value = withRegion(filter.value, pattern, excludedFiles);
          else decide("EXCLUDE", [pattern]);
        }}
      />
    ),
  },
  {
    title: "Region",
    value: ({ name }) => name,
    render: ({ name, filtered }) => (
      <div class={filtered ? "clip muted" : "clip"} title={name}>
        {name}
      </div>
    ),
  },
  { title: "Type", value: ({ kind }) => kind },
  {
    title: "Buffer",
    numeric: true,
    value: ({ bytes }) => bytes,
    render: ({ bytes }) => formatBytes(bytes),
  },
  { title: "Visits", numeric: true, value: ({ visits }) => visits },
  {
    title: "µs/visit",
    numeric: true,
    value: microseconds,
    render: (line) => formatNumber(microseconds(line), { among: 100 }),
  },
];

const sizes = [
  ["Trace", "traceBytes", formatBytes],
  ["Largest buffer", "bufferBytes", formatBytes],
  ["SCOREP_TOTAL_MEMORY", "memoryBytes", formatSetting],
] as const;

function Estimate({ score: { before, after } }: { score: Answer<"score"> }) {
  return (
    <dl class="form" aria-label="Estimate">
      {sizes.flatMap(([title, key, format]) => [
        <dt key={title}>{title}</dt>,
        <dd key={key}>
          <strong>{format(after[key])}</strong>
          {after[key] !== before[key] && <span class="muted"> of {format(before[key])}</span>}
        </dd>,
      ])}
    </dl>
  );
}

function FilterHelper({ view: { report } }: TabProps) {
  const { value, error } = useAnswer("score", { report, filter: filter.value });
  // A rule that is half typed must not take the table away.
  const latest = useRef(value);
  const score = (latest.current = value ?? latest.current);
  useEffect(() => {
    removed.value = new Set(
      score?.regions.filter(({ filtered }) => filtered).map(({ name }) => name),
    );
    return () => void (removed.value = new Set());
  }, [score]);
  if (!score && !error) return <Loading />;
  if (!score && !filter.value)
    return <Failure title="No estimate for this report">{error}</Failure>;

  const proposed = score?.proposed ?? [];
  return (
    <div class="fill filter-helper">
      <Toolbar>
        <Button
          title="User regions that fill 1% of the buffer or more with visits of under 1 µs"
          disabled={proposed.length === 0}
          onClick={() => decide("EXCLUDE", proposed)}
        >
          Exclude {proposed.length} short and frequent
        </Button>
        <span class="spacer" />
        <Button
          icon="download"
          disabled={!filter.value || Boolean(error)}
          onClick={() => download("scorep.filter", filter.value)}
        >
          Save filter
        </Button>
      </Toolbar>
      <div class="stack padded">
        {score && !error && <Estimate score={score} />}
        <textarea
          aria-label="Filter file"
          rows={5}
          spellcheck={false}
          placeholder="Untick regions below, exclude them from a tree's menu, or paste a filter file."
          value={filter.value}
          onInput={(event) => (filter.value = event.currentTarget.value)}
        />
        {error && (
          <p class="danger" role="alert">
            {error}
          </p>
        )}
        {score?.warnings.map((warning) => (
          <p key={warning} class="muted">
            {warning}
          </p>
        ))}
      </div>
      {score && <Table name="Regions" columns={columnsOf(score)} rows={score.regions} />}
    </div>
  );
}

const commands = [
  ["Exclude this region", "EXCLUDE", "REGION"],
  ["Include this region", "INCLUDE", "REGION"],
  ["Exclude its file", "EXCLUDE", "FILE"],
  ["Include its file", "INCLUDE", "FILE"],
] as const;

export default {
  name: "Filter helper",
  help: "Builds a Score-P filter file, and estimates the size of the trace meanwhile.",
  setup(cube) {
    cube.addTab({
      id: "filter",
      title: "Filter",
      place: "side",
      order: 65,
      component: FilterHelper,
    });
    cube.addMarker(({ label }, tree) =>
      cube.paneOf(tree) === "call" && removed.value.has(label)
        ? { dim: true, badge: "filtered" }
        : null,
    );
    for (const [title, verdict, block] of commands) {
      cube.addCommand({
        menu: "tree",
        submenu: "Score-P filter",
        order: 43,
        title,
        when: ({ tree }) => cube.paneOf(tree) === "call",
        async run({ view, tree, rows }: CommandContext) {
          const { regions, files } = await ask("filterPatterns", { view, tree, rows });
          if (block === "FILE" && files.length === 0)
            throw new Error("The report names no file for it.");
          decide(verdict, block === "FILE" ? files : regions, block);
          showTab("filter");
        },
      });
    }
  },
} satisfies Plugin;
