import {
  act,
  ask,
  attempt,
  Button,
  notify,
  served,
  showMenu,
  showPrompt,
  updateView,
  view,
} from "../../api";
import type { Action, CommandContext, Plugin, TabProps, View } from "../../api";

const undo = () => act("call", { do: "undo" });

async function remap(scalasca?: boolean): Promise<void> {
  const step = { step: "remap", scalasca } as const;
  // The second click of a double click finds the work done.
  const once = async ({ report }: View): Promise<Action> =>
    report.steps?.some((done) => done.step === "remap")
      ? { do: "move", by: 0, extend: true }
      : { do: "addStep", step };
  if (!(await act("metric", once))) return;
  // Metrics match by name, so a remapped run needs a remapped partner.
  const other = view.value?.other;
  if (other && (await ask("summary", { report: other })).canRemap) {
    updateView({ other: { ...other, steps: [...(other.steps ?? []), step] } });
  }
}

function Steps({ summary: { steps, canRemap } }: TabProps) {
  const earlier = steps.slice(0, -1);
  const latest = steps.at(-1);
  const undoDownTo = (count: number) => steps.slice(count).forEach(undo);
  const entries = earlier.map((step, at) => ({
    title: `Back to “${step}”`,
    run: () => undoDownTo(at + 1),
  }));
  return (
    <>
      {earlier.length === 1 && (
        <span class="chip" title={earlier[0]}>
          <span class="clip">{earlier[0]}</span>
        </span>
      )}
      {earlier.length > 1 && (
        <Button
          title={earlier.join("\n")}
          icon="down"
          onClick={(event) => showMenu(event, entries)}
        >
          {earlier.length} changes
        </Button>
      )}
      {latest && (
        <span class="chip" title={latest}>
          <span class="clip">{latest}</span>
          <Button icon="close" title="Undo (Ctrl+Z)" onClick={undo} />
        </span>
      )}
      {canRemap && (
        <Button
          kind="primary"
          title="Splits time into computation, MPI, OpenMP and more. The Report menu also adds the time of idle threads."
          onClick={() => attempt(() => remap())}
        >
          Remap
        </Button>
      )}
    </>
  );
}

function saveCopy({ view: { report } }: CommandContext): void {
  showPrompt({
    title: "Save a copy, with its cuts and added metrics",
    submit: "Save",
    fields: { "File name": "copy.cubex" },
    onSubmit: async (name) => notify(`Saved ${(await ask("saveCopy", { report, name })).path}.`),
  });
}

export default {
  name: "Steps",
  help: "Remaps a report, lists and undoes the changes to it, and saves them as a copy.",
  essential: true,
  setup(cube) {
    const change = { menu: "report", order: 10 } as const;
    cube.addBarItem({ order: 10, component: Steps });
    cube.addCommand(
      { ...change, title: "Remap", when: ({ summary }) => summary.canRemap, run: () => remap() },
      {
        ...change,
        title: "Remap, with idle threads",
        when: ({ summary }) => summary.canRemap,
        run: () => remap(true),
      },
      {
        ...change,
        title: "Undo the last change",
        keys: "Ctrl+z",
        when: ({ summary }) => summary.steps.length > 0,
        run: undo,
      },
      {
        menu: "report",
        order: 61,
        title: "Save a copy…",
        when: () => served.value.canWrite,
        run: saveCopy,
      },
    );
  },
} satisfies Plugin;
