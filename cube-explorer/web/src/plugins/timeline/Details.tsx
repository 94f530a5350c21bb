import {
  attempt,
  Button,
  Empty,
  Facts,
  formatNumber,
  select,
  showScreen,
  type TraceEntity,
  updateView,
} from "../../api";
import { actions, inspectedCallRow } from "./actions";
import { colorOfValue } from "./colors";
import { cursor, highlightValue, inspected, type Trace, update } from "./state";
import { formatDuration, formatEnds, setWindow, windowOf } from "./time";

interface FactsProps {
  trace: Trace;
  entity: TraceEntity;
  isBrief?: boolean;
}

export function EntityFacts({ trace, entity, isBrief }: FactsProps) {
  const { kind, title, type, place, to, numbers, fields, path, value, wait } = entity;
  const [start, end] = formatEnds(trace, [entity.start, entity.end]);
  const lasts = kind !== "event";
  const number = ([name, amount, unit]: TraceEntity["numbers"][number]) =>
    [name, `${formatNumber(amount, { integer: true, detailed: unit !== "%" })} ${unit}`] as const;
  const facts = [
    [to ? "From" : "In", kind === "container" ? null : place],
    ["To", to?.place],
    ...numbers.map(number),
    ["Duration", lasts ? formatDuration(trace, entity.end - entity.start) : null],
    [lasts ? "Start" : "Time", start],
    ["Waits", wait && `${formatDuration(trace, wait.ticks)}: ${wait.kind}`],
    [
      "For",
      wait &&
        `${wait.causer.place}, ${wait.cause ? `in ${wait.cause.name}` : "which waits itself"}`,
    ],
  ] as const;
  const more = [
    ["End", lasts ? end : null],
    ["Type", type],
    ["Call path", path?.join(" › ")],
    ...fields,
  ] as const;
  return (
    <div class="timeline-facts">
      <h3>
        {value && kind === "state" && (
          <span class="swatch" style={{ background: colorOfValue(value) }} />
        )}
        {title}
      </h3>
      <Facts facts={isBrief ? facts : [...facts, ...more]} />
    </div>
  );
}

export function Details({ trace }: { trace: Trace }) {
  const entity = inspected.value;
  if (!entity)
    return <Empty title="Nothing is selected">Click a state, an event, an arrow or a curve.</Empty>;
  const { kind, value, callRow, to } = entity;
  const goTo = (time: number, row: number | null) => () => {
    const [left, right] = windowOf(trace);
    setWindow(trace, [time - (right - left) / 2, time + (right - left) / 2]);
    if (row !== null) cursor.value = { row };
  };
  const selectCall = async () => {
    const row = await inspectedCallRow();
    if (row === null) throw new Error("The call tree no longer has this call path.");
    showScreen();
    update({ lit: undefined });
    updateView({ callTab: "call" });
    await select("call", [row]);
  };
  return (
    <div class="scroll timeline-details">
      <div class="inline" style={{ flexWrap: "wrap" }}>
        {entity.start !== entity.end && (
          <Button title="F" onClick={() => actions.fit.run(trace)}>
            Zoom
          </Button>
        )}
        {entity.wait && (
          <Button kind="primary" title="C" onClick={() => attempt(() => actions.cause.run(trace))}>
            To the cause
          </Button>
        )}
        {kind === "state" && (
          <Button onClick={() => highlightValue(value!.id)}>Highlight all</Button>
        )}
        {callRow != null && (
          <Button onClick={() => attempt(selectCall)}>Select in the call tree</Button>
        )}
        {to && <Button onClick={goTo(entity.start, entity.row)}>To the sender</Button>}
        {to && <Button onClick={goTo(entity.end, to.row)}>To the receiver</Button>}
      </div>
      <EntityFacts trace={trace} entity={entity} />
    </div>
  );
}
