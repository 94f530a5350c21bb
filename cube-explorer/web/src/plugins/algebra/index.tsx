import "./algebra.css";
import { ask, attempt, Button, FileBrowser, openReport, Select, signal, Toolbar } from "../../api";
import type { FileEntry, Plugin, ReportHandle } from "../../api";

type Operation = NonNullable<ReportHandle["operation"]>;

const operations: { value: Operation; label: string; help: string }[] = [
  { value: "diff", label: "Difference", help: "The first report minus the second." },
  { value: "mean", label: "Mean", help: "The mean of repeated runs, which evens out noise." },
  {
    value: "merge",
    label: "Merge",
    help: "The metrics of all in one report. Where they overlap, the last wins.",
  },
  {
    value: "scaling",
    label: "Scaling",
    help: "Runs of several sizes, each as a root of the system tree. The one selected there is shown.",
  },
];

// Kept while the result is open, so that it can be varied.
const operation = signal<Operation>("diff");
const operands = signal<string[]>([]);

async function addAll(entries: FileEntry[]): Promise<void> {
  const runs = (await ask("runs", { paths: entries.map(({ path }) => path) })).reports;
  if (runs.length === 0) throw new Error("This folder holds no runs.");
  operands.value = [...new Set([...operands.value, ...runs])];
  if (operation.value === "diff" && operands.value.length > 2) operation.value = "scaling";
}

const addAllButton = (entries: FileEntry[]) => (
  <Button
    title="Adds the listed reports, and the one in each listed folder"
    disabled={entries.length === 0}
    onClick={() => attempt(() => addAll(entries))}
  >
    Add all
  </Button>
);

function Algebra() {
  const paths = operands.value;
  const isDifference = operation.value === "diff";
  const isReady = isDifference ? paths.length === 2 : paths.length >= 2;
  const raise = (at: number) =>
    (operands.value = paths.toSpliced(at - 1, 2, paths[at]!, paths[at - 1]!));
  return (
    <div class="algebra">
      <FileBrowser
        actions={addAllButton}
        onPick={(path) => (operands.value = [...operands.value, path])}
      />
      <div class="fill">
        <Toolbar>
          <Select
            label="Operation"
            options={operations}
            value={operation.value}
            onChange={(next) => (operation.value = next)}
          />
          <span class="spacer" />
          <Button
            kind="primary"
            disabled={!isReady}
            onClick={() => openReport({ paths, operation: operation.value })}
          >
            Open the result
          </Button>
        </Toolbar>
        <div class="scroll stack padded">
          <p>{operations.find(({ value }) => value === operation.value)?.help}</p>
          <ol aria-label="Operands">
            {paths.map((path, at) => (
              <li key={at} class="inline">
                <span class="muted number">{at + 1}</span>
                <span class="clip" title={path}>
                  {path}
                </span>
                <span class="spacer" />
                {at > 0 && <Button icon="up" title={`Move ${path} up`} onClick={() => raise(at)} />}
                <Button
                  icon="close"
                  title={`Remove ${path}`}
                  onClick={() => (operands.value = paths.toSpliced(at, 1))}
                />
              </li>
            ))}
          </ol>
          <p class="muted">
            {isReady
              ? "No file is written until you save a copy of the result."
              : `Pick ${isDifference ? "exactly" : "at least"} two reports on the left.`}
          </p>
        </div>
      </div>
    </div>
  );
}

export default {
  name: "Algebra",
  help: "Opens the difference, mean or merge of reports, or a series of runs.",
  setup(cube) {
    cube.addScreen({ id: "algebra", title: "Combine reports", order: 10, component: Algebra });
  },
} satisfies Plugin;
