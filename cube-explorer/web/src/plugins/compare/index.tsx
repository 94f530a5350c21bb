import { ask, attempt, Button, notify, openReport, pickReport, served, shared } from "../../api";
import { showPrompt, updateView, view } from "../../api";
import type { Column, CommandContext, Plugin, ReportHandle, TabProps, Tree } from "../../api";

const columns = shared<Partial<Record<Tree, Column[]>>>("columns", {});

function addColumns(): void {
  const add = (tree: Tree, ...more: Column[]) => [
    tree,
    [...new Set([...(columns.value[tree] ?? []), ...more])],
  ];
  const calls = (["call", "flat", "task"] as const).map((tree) =>
    add(tree, "inclusive", "other", "difference", "ratio"),
  );
  columns.value = Object.fromEntries([
    add("metric", "ratio"),
    add("system", "difference", "ratio"),
    ...calls,
  ]);
}

function compareWith(other: ReportHandle): void {
  updateView({ other });
  addColumns();
}

async function pickOther(path: string): Promise<void> {
  const { canRemap } = await ask("summary", { report: { paths: [path] } });
  // Metrics match by name, so a remapped run needs a remapped partner.
  const remapping = view.value?.report.steps?.find(({ step }) => step === "remap");
  compareWith({ paths: [path], steps: remapping && canRemap ? [remapping] : [] });
}

function saveDifference(context: CommandContext): void {
  showPrompt({
    title: "Save A − B as a report",
    submit: "Save",
    fields: { "File name": "difference.cubex" },
    async onSubmit(name) {
      notify(`Saved ${(await ask("saveDifference", { view: context.view, name })).path}.`);
    },
  });
}

const stop = () => updateView({ other: undefined });

function OtherRun({ view: { other } }: TabProps) {
  if (!other) return null;
  const name = other.paths.join(", ");
  return (
    <span class="chip" title={name}>
      <span class="clip">B: {name}</span>
      <Button icon="close" title="Stop comparing" onClick={stop} />
    </span>
  );
}

export default {
  name: "Comparison",
  help: "Puts a second run beside the open one, with differences and ratios.",
  setup(cube) {
    const comparing = { menu: "report", order: 20 } as const;
    // Python names a second run, and leaves the columns to the page.
    cube.effect(() => {
      if (view.value?.other && !cube.state.value.shared?.columns) addColumns();
    });
    cube.addBarItem({ order: 20, component: OtherRun });
    cube.addCommand(
      {
        ...comparing,
        title: "Compare with another run…",
        run: () => pickReport("Choose run B", (path) => attempt(() => pickOther(path))),
      },
      {
        ...comparing,
        title: "Swap runs A and B",
        when: (context) => Boolean(context.view.other),
        run({ view: { report, other } }) {
          openReport(other!);
          compareWith(report);
        },
      },
      {
        ...comparing,
        title: "Save the difference…",
        when: (context) => Boolean(context.view.other) && served.value.canWrite,
        run: saveDifference,
      },
      {
        ...comparing,
        title: "Stop comparing",
        when: (context) => Boolean(context.view.other),
        run: stop,
      },
    );
  },
} satisfies Plugin;
