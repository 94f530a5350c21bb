import { act, attempt, Await, Button, download, select, shared, showTab } from "../../api";
import { type Audit, type Finding, type TabProps, useAnswer } from "../../api";

const usesTrace = shared("audit.usesTrace", false);

/** A sentence whose names stand between backticks. */
function Sentence({ text, muted }: { text: string; muted?: boolean }) {
  const pieces = text.split("`");
  return (
    <p class={muted ? "muted" : undefined}>
      {pieces.map((piece, at) => (at % 2 ? <code key={at}>{piece}</code> : piece))}
    </p>
  );
}

/** Shows the time of a finding's call path on each process. */
async function show({ call, process }: Finding, { summary }: TabProps): Promise<void> {
  const { tree, row } = call!;
  const busyTime = ["execution", "time"].map((name) =>
    summary.metrics.find((it) => it.name === name),
  );
  const metric = busyTime.find(Boolean);
  if (metric) await act("metric", { do: "select", rows: [metric.id], collapse: true });
  showTab(tree);
  await act(tree, { do: "select", rows: [row], collapse: true });
  showTab("system");
  if (process !== null) await select("system", [process]);
}

function Split({ split, runtime }: Audit) {
  const percent = (seconds: number) => (100 * seconds) / runtime;
  return (
    <>
      <div class="audit-split">
        {split.map(({ name, color, seconds }) => (
          <span key={name} style={{ width: `${percent(seconds)}%`, background: color }} />
        ))}
      </div>
      <div class="audit-legend">
        {split.map(({ name, color, seconds }) => (
          <span key={name} class="inline">
            <span class="swatch" style={{ background: color }} />
            {name} {percent(seconds).toFixed(0)}%
          </span>
        ))}
      </div>
    </>
  );
}

/** The panel is narrow, so each efficiency gets a row. */
function Efficiencies({ efficiencies: [names, ...runs] }: Audit) {
  if (!names) return null;
  const row = (name: string, at: number) => {
    const Cell = at === 0 ? "th" : "td";
    return (
      <tr key={name}>
        <th>{name}</th>
        {runs.map((run) => (
          <Cell key={run[0]}>{run[at]}</Cell>
        ))}
      </tr>
    );
  };
  return (
    <table>
      <tbody>{names.map(row)}</tbody>
    </table>
  );
}

function Findings({ findings, ...props }: TabProps & { findings: Finding[] }) {
  if (findings.length === 0) return null;
  return (
    <>
      <h3>What to fix, and the estimated gain</h3>
      <ol aria-label="Findings">
        {findings.map((finding) => (
          <li key={finding.headline + finding.path}>
            <button
              type="button"
              disabled={!finding.call}
              onClick={() => attempt(() => show(finding, props))}
            >
              {finding.headline}
            </button>
            <code>
              {finding.path} {finding.source && <span class="muted">({finding.source})</span>}
            </code>
            <Sentence text={finding.evidence} />
            <Sentence text={finding.advice} muted />
          </li>
        ))}
      </ol>
    </>
  );
}

export function AuditTab(props: TabProps) {
  const answer = useAnswer("audit", { report: props.view.report, withTrace: usesTrace.value });
  return (
    <Await value={answer}>
      {(audit) => (
        <div class="audit scroll stack padded">
          <Findings findings={audit.findings} {...props} />
          {audit.notes.map((note) => (
            <Sentence key={note} text={note} />
          ))}
          <Sentence text={audit.summary} />
          <Split {...audit} />
          <Efficiencies {...audit} />
          <div class="inline">
            {audit.canUseTrace && (
              <Button onClick={() => (usesTrace.value = true)}>Use the trace</Button>
            )}
            <Button onClick={() => download("audit.html", audit.page)}>Save as a page</Button>
          </div>
        </div>
      )}
    </Await>
  );
}
