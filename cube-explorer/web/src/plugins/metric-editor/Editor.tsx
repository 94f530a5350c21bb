import { act, ask, attempt, Button, Checkbox, Form, Select, TextField } from "../../api";
import { useAnswer, useRef, useState } from "../../api";
import type { Answer, MetricDefinition, Step, Summary, TabProps } from "../../api";
import { collection, isKept, missingDefinitions, setKept } from "./collection";

type Problem = Answer<"checkMetric">["problems"][number];
type Kind = MetricDefinition["kind"];

const kinds: { value: Kind; label: string }[] = [
  { value: "postderived", label: "Postderived: computed after aggregation" },
  { value: "prederivedExclusive", label: "Prederived exclusive" },
  { value: "prederivedInclusive", label: "Prederived inclusive" },
];

const texts = { displayName: "Display name", unit: "Unit", url: "URL", description: "Description" };
const expressions = {
  main: "Calculation",
  init: "Initialisation",
  plus: "Plus",
  minus: "Minus",
  aggregate: "Aggregation",
};
type ExpressionKey = keyof typeof expressions;
const unusedBy: Record<Kind, ExpressionKey[]> = {
  postderived: ["plus", "minus"],
  prederivedExclusive: ["minus"],
  prederivedInclusive: [],
};

function Problems({ problems, text = "" }: { problems: Problem[]; text?: string }) {
  return problems.map(({ line, column, message }, at) => (
    <div key={at} class="problem danger" role="alert">
      {line !== null && `Line ${line}, column ${column}: `}
      {message}
      {line !== null && column !== null && (
        <pre>
          {text.split("\n")[line - 1]?.replaceAll("\t", " ")}
          {"\n"}
          {"^".padStart(column)}
        </pre>
      )}
    </div>
  ));
}

interface ExpressionProps {
  label: string;
  text: string;
  rows: number;
  problems: Problem[];
  /** The text in which the problems were found. */
  checkedText?: string;
  summary: Summary;
  onChange: (text: string) => void;
}

function Expression(props: ExpressionProps) {
  const { label, text, rows, problems, checkedText, summary, onChange } = props;
  const area = useRef<HTMLTextAreaElement>(null);
  const [typed, setTyped] = useState<string>();
  const suggest = ({ value, selectionStart }: HTMLTextAreaElement) =>
    setTyped(/metric::(?:\w+::)?(\w*)$/.exec(value.slice(0, selectionStart))?.[1]);
  const names =
    typed === undefined
      ? []
      : summary.metrics
          .map(({ name }) => name)
          .filter((name) => name.toLowerCase().startsWith(typed.toLowerCase()));
  const complete = (name: string) => {
    const element = area.current!;
    element.setRangeText(
      `${name}()`,
      element.selectionStart - typed!.length,
      element.selectionStart,
      "end",
    );
    element.focus();
    setTyped(undefined);
    onChange(element.value);
  };
  return (
    <>
      <span class="muted">{label}</span>
      <div class="stack">
        <textarea
          ref={area}
          aria-label={label}
          aria-invalid={problems.length > 0}
          rows={rows}
          spellcheck={false}
          placeholder={rows > 1 ? "metric::time() / metric::visits()" : undefined}
          value={text}
          onInput={({ currentTarget }) => {
            onChange(currentTarget.value);
            suggest(currentTarget);
          }}
          onKeyUp={({ currentTarget }) => suggest(currentTarget)}
          onClick={({ currentTarget }) => suggest(currentTarget)}
        />
        {names.length > 0 ? (
          <div class="inline suggestions">
            {names.slice(0, 12).map((name) => (
              <Button key={name} onClick={() => complete(name)}>
                {name}
              </Button>
            ))}
          </div>
        ) : (
          <Problems problems={problems} text={checkedText} />
        )}
      </div>
    </>
  );
}

/** Creates a derived metric, or with `isNew` false changes one. */
export function Editor({
  view,
  summary,
  initial,
  isNew,
}: TabProps & { initial: MetricDefinition; isNew: boolean }) {
  const [draft, setDraft] = useState(initial);
  const [keep, setKeep] = useState(isKept(initial.name));
  const set = (patch: Partial<MetricDefinition>) => setDraft((before) => ({ ...before, ...patch }));
  const fill = (from: MetricDefinition) => {
    setDraft({ ...from, parent: draft.parent, name: isNew ? from.name : draft.name });
    setKeep(isKept(from.name));
  };

  const unused = unusedBy[draft.kind];
  const metric = {
    ...draft,
    ...Object.fromEntries(unused.map((key) => [key, undefined])),
    name: draft.name.trim(),
  };
  const define = (definition: MetricDefinition): Step => ({
    step: "defineMetric",
    metric: definition,
  });
  const needed = missingDefinitions(metric, summary).map(define);
  const report = { ...view.report, steps: [...(view.report.steps ?? []), ...needed] };
  const check = useAnswer("checkMetric", { report, metric });
  const isTaken = isNew && summary.metrics.some(({ name }) => name === metric.name);
  const problems = check.value?.problems ?? [];
  // While the next check is on its way, the problems are still those of an earlier draft.
  const checked = useRef(metric);
  if (!check.loading) checked.current = metric;
  const isFilled = (field: string) => checked.current[field as keyof MetricDefinition] !== "";
  // What is still empty is no mistake yet.
  const shown = problems.filter(({ field }) => isFilled(field));

  const readText = (event: Event, source: DataTransfer | null) => {
    const [file, text] = [source?.files[0], source?.getData("text/plain") ?? ""];
    if (!file && !/^\s*cubepl expression\s*:/im.test(text)) return;
    event.preventDefault();
    void attempt(async () =>
      fill(await ask("parseMetric", { text: file ? await file.text() : text })),
    );
  };
  const submit = async () => {
    // If the metric is refused, this fails with the reason, and before any step is taken.
    await ask("summary", { report: { ...report, steps: [...report.steps, define(metric)] } });
    for (const step of [...needed, define(metric)]) {
      if (!(await act("metric", { do: "addStep", step })))
        throw new Error("The metric was refused.");
    }
    await setKept({ ...metric, parent: undefined }, keep);
  };
  const known = [
    { value: undefined, label: "From the collection…" },
    ...collection().map((value) => ({ value, label: value.displayName || value.name })),
  ];
  const parents = [
    { value: "", label: "None" },
    ...summary.metrics
      .filter(({ name }) => name !== metric.name)
      .map(({ name, displayName }) => ({ value: name, label: `${displayName} (${name})` })),
  ];

  return (
    <Form
      submit={isNew ? "Create" : "Apply"}
      disabled={isTaken || !check.value || check.loading || problems.length > 0}
      onSubmit={submit}
    >
      <div
        class="form metric-editor"
        onPaste={(event) => readText(event, event.clipboardData)}
        onDrop={(event) => readText(event, event.dataTransfer)}
        onDragOver={(event) => event.preventDefault()}
      >
        {isNew && (
          <TextField label="Unique name" value={draft.name} onChange={(name) => set({ name })} />
        )}
        {Object.entries(texts).map(([key, label]) => (
          <TextField
            key={key}
            label={label}
            value={draft[key as keyof typeof texts] ?? ""}
            onChange={(text) => set({ [key]: text })}
          />
        ))}
        <Select
          label="Kind"
          options={kinds}
          value={draft.kind}
          onChange={(kind) => set({ kind })}
        />
        {isNew && (
          <Select
            label="Parent"
            options={parents}
            value={draft.parent ?? ""}
            onChange={(parent) => set({ parent: parent || undefined })}
          />
        )}
        {(Object.keys(expressions) as ExpressionKey[])
          .filter((key) => !unused.includes(key))
          .map((key) => (
            <Expression
              key={key}
              label={expressions[key]}
              text={draft[key] ?? ""}
              rows={key === "main" ? 5 : 1}
              problems={shown.filter(({ field }) => field === key)}
              checkedText={checked.current[key]}
              summary={summary}
              onChange={(text) => set({ [key]: text || (key === "main" ? "" : undefined) })}
            />
          ))}
        <span />
        <div class="stack">
          {isTaken && (
            <p class="danger" role="alert">
              The report already has a metric “{metric.name}”.
            </p>
          )}
          {check.error && (
            <p class="danger" role="alert">
              {check.error}
            </p>
          )}
          {!isTaken && <Problems problems={shown.filter(({ field }) => !(field in expressions))} />}
          <div class="inline">
            <Checkbox label="Keep in my collection" value={keep} onChange={setKeep} />
            <span class="spacer" />
            <Select
              label="Collection"
              hideLabel
              options={known}
              value={undefined}
              onChange={(from) => from && fill(from)}
            />
          </div>
          <p class="muted">
            Paste or drop a definition in CubeGUI's “key: value” form to fill the fields.
          </p>
        </div>
      </div>
    </Form>
  );
}
