import { Await, Empty, Table, type TableColumn, TabStrip, type TraceStatistics } from "../../api";
import { counted } from "../plotting/text";
import { chooseColor, colorOfValue } from "./colors";
import { Details } from "./Details";
import { useLatest } from "./latest";
import { MessageStatistics } from "./Messages";
import {
  highlight,
  highlightValue,
  isIn,
  lanes,
  sideTab,
  timeline,
  toggleIn,
  type Trace,
} from "./state";
import { formatSeconds, formatSpan, windowOf } from "./time";

type Line = TraceStatistics["states"][number];
type Variable = TraceStatistics["variables"][number];

function StateName({ value, type, share }: Line) {
  return (
    <span
      class="inline timeline-state"
      style={{ "--share": `${100 * (share ?? 0)}%`, "--color": colorOfValue(value) }}
    >
      <span class="inline" onClick={(event) => event.stopPropagation()}>
        <input
          type="checkbox"
          title={`Show ${value.name}`}
          checked={!isIn("hiddenValues", value.id)}
          onChange={() => toggleIn("hiddenValues", value.id)}
        />
        <input
          type="color"
          title={`Colour of ${value.name}`}
          tabIndex={-1}
          value={colorOfValue(value)}
          onChange={(event) => chooseColor(value.name, event.currentTarget.value)}
        />
      </span>
      <span
        class="clip"
        title={`${value.name} (${type}): ${(100 * (share ?? 0)).toFixed(1)} % of the time`}
      >
        {value.name}
      </span>
    </span>
  );
}

const seconds = (title: string, key: "exclusive" | "inclusive"): TableColumn<Line> => ({
  title,
  numeric: true,
  value: (line) => line[key],
  render: (line) => formatSeconds(line[key]),
});

const stateColumns: TableColumn<Line>[] = [
  { title: "State", value: (line) => line.value.name, render: (line) => <StateName {...line} /> },
  seconds("Exclusive", "exclusive"),
  seconds("Inclusive", "inclusive"),
  { title: "Visits", numeric: true, value: (line) => line.visits },
];

const variableColumns: TableColumn<Variable>[] = [
  { title: "Variable", value: ({ name, unit }) => (unit ? `${name} (${unit})` : name) },
  { title: "Least", numeric: true, value: (line) => line.min },
  { title: "Mean", numeric: true, value: (line) => line.mean },
  { title: "Greatest", numeric: true, value: (line) => line.max },
];

function States({ states, statesLeftOut }: TraceStatistics) {
  if (states.length === 0)
    return <Empty title="No states">None that is shown is open in this time.</Empty>;
  const lit = highlight.value;
  const isLit = (line: Line) => lit !== undefined && "value" in lit && lit.value === line.value.id;
  const toggle = (line: Line) => highlightValue(isLit(line) ? null : line.value.id);
  return (
    <>
      <Table
        name="States"
        columns={stateColumns}
        rows={states}
        onSelect={toggle}
        isSelected={isLit}
      />
      {statesLeftOut > 0 && (
        <p class="timeline-note">{counted(statesLeftOut, "shorter state")} not listed</p>
      )}
    </>
  );
}

function Variables({ variables }: TraceStatistics) {
  if (variables.length === 0)
    return (
      <Empty title="No variable in sight">
        Only those that the timeline shows are listed. Turn them on with the button Variables.
      </Empty>
    );
  return <Table name="Variables" columns={variableColumns} rows={variables} />;
}

function Statistics({ trace, tab }: { trace: Trace; tab: string }) {
  const selected = timeline.value.range;
  const range = selected ?? windowOf(trace);
  const { find, hidden, hiddenTypes } = lanes.value;
  const answer = useLatest("traceStatistics", {
    trace: trace.path,
    lanes: { find, hidden, hiddenTypes },
    range,
  });
  return (
    <div class="fill" aria-busy={answer.loading}>
      <p class="timeline-note clip">
        {selected ? "Selected" : "In sight"}: {formatSpan(trace, range)}, over{" "}
        {find || hidden?.length ? "the filtered" : "all"} rows
      </p>
      <Await value={answer}>
        {(statistics) =>
          tab === "states" ? (
            <States {...statistics} />
          ) : tab === "variables" ? (
            <Variables {...statistics} />
          ) : (
            <MessageStatistics messages={statistics.messages} />
          )
        }
      </Await>
    </div>
  );
}

const allTabs = [
  { id: "states", title: "States", kind: "state" },
  { id: "messages", title: "Messages", kind: "link" },
  { id: "variables", title: "Variables", kind: "variable" },
  { id: "details", title: "Details" },
];

/** The statistics of a range of time, and the details of one entity. */
export function Side({ trace }: { trace: Trace }) {
  const tabs = allTabs.filter(
    ({ kind }) => !kind || trace.types.some((type) => type.kind === kind),
  );
  const { id, title } = tabs.find((tab) => tab.id === sideTab.value) ?? tabs[0]!;
  return (
    <aside class="timeline-side">
      <header class="pane-head">
        <TabStrip tabs={tabs} active={id} onShow={(shown) => (sideTab.value = shown)} />
      </header>
      <div class="fill" role="tabpanel" aria-label={title}>
        {id === "details" ? <Details trace={trace} /> : <Statistics trace={trace} tab={id} />}
      </div>
    </aside>
  );
}
