import { ask, Form, showDialog, TextField, useAnswer, useState } from "../../api";
import { counted } from "../plotting/text";
import { timeline } from "./state";

/** What the user has typed. An empty text sets no limit. */
interface Part {
  from: string;
  to: string;
  ranks: string;
}

const mark = "/?";

/** The path of the whole trace, and the part of it that `path` names. */
export function splitPart(path: string): [string, Part] {
  const [, whole = path, query] = /^(.*)\/\?([^/]*=[^/]*)$/s.exec(path) ?? [];
  const settings = Object.fromEntries(query?.split("&").map((it) => it.split("=")) ?? []);
  return [whole, { from: "", to: "", ranks: "", ...settings }];
}

function joinPart(whole: string, part: Part): string {
  const typed = Object.entries(part).map(([name, text]) => [name, text.replaceAll(/\s/g, "")]);
  const settings = typed.filter(([, text]) => text).map((setting) => setting.join("="));
  return settings.length ? whole + mark + settings.join("&") : whole;
}

/** The part in words, or nothing for a whole trace. */
export function describePart({ from, to, ranks }: Part): string {
  const limits = [from && `from ${from} s`, to && `to ${to} s`].filter(Boolean).join(" ");
  return [limits, ranks && `ranks ${ranks}`].filter(Boolean).join(", ");
}

function Extent({ whole }: { whole: string }) {
  const { value, error } = useAnswer("traceExtent", { trace: whole });
  if (!value) return <p class="muted">{error ?? "Measuring the whole trace…"}</p>;
  const { start, end, ranks, firstRank, lastRank, states } = value;
  const [first, last] = [start, end].map((seconds) => Number(seconds.toFixed(9)));
  return (
    <p class="muted">
      The whole trace runs from {first} to {last} s. It has {counted(states, "state")} on{" "}
      {counted(ranks, "rank")}
      {ranks > 1 && `, from ${firstRank} to ${lastRank}`}.
    </p>
  );
}

function PartForm({ path }: { path: string }) {
  const [whole, shown] = splitPart(path);
  const [part, setPart] = useState(shown);
  const field = (name: keyof Part, label: string, placeholder: string) => (
    <TextField
      label={label}
      placeholder={placeholder}
      value={part[name]}
      onChange={(text) => setPart((before) => ({ ...before, [name]: text }))}
    />
  );
  const [isReading, setReading] = useState(false);
  // A part that cannot be read leaves the dialog open, with the cause.
  const open = async () => {
    const trace = joinPart(whole, part);
    setReading(true);
    await ask("trace", { trace }).finally(() => setReading(false));
    // Times and values are counted anew in each part.
    timeline.value = { trace, isOpen: true };
  };
  return (
    <Form submit={isReading ? "Reading…" : "Open"} disabled={isReading} onSubmit={open}>
      <Extent whole={whole} />
      <div class="form">
        {field("from", "From (s)", "the start")}
        {field("to", "To (s)", "the end")}
        {field("ranks", "Ranks", "all, or as in 0-3,8")}
      </div>
    </Form>
  );
}

/** Lets the user read only a range of time or some ranks of the trace at `path`. */
export function choosePart(path: string): void {
  showDialog("Open a part of the trace", <PartForm path={path} />);
}
