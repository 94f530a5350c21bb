import "./editor.css";
import { type CommandContext, type MetricDefinition, type Plugin, showDialog } from "../../api";
import { Editor } from "./Editor";

const pointed = ({ summary, tree, row }: CommandContext) =>
  tree === "metric" ? summary.metrics.find(({ id }) => id === row) : undefined;
const isDerived = (context: CommandContext) => Boolean(pointed(context)?.definition);

function edit(context: CommandContext, initial: MetricDefinition): void {
  const isNew = initial.name === "";
  showDialog(
    isNew ? "New derived metric" : `Edit ${initial.name}`,
    <Editor {...context} initial={initial} isNew={isNew} />,
    680,
  );
}

const create = (context: CommandContext, parent?: string) =>
  edit(context, { kind: "postderived", name: "", main: "", parent });

export default {
  name: "Metric editor",
  help: "Creates and edits derived metrics in CubePL.",
  setup(cube) {
    const inTree = { menu: "tree", order: 20 } as const;
    cube.addCommand(
      {
        menu: "report",
        order: 10,
        title: "New derived metric…",
        keys: "n",
        run: (context) => create(context),
      },
      {
        ...inTree,
        title: "New child metric…",
        when: (context) => Boolean(pointed(context)),
        run: (context) => create(context, pointed(context)!.name),
      },
      {
        ...inTree,
        title: "Edit the metric…",
        when: isDerived,
        run: (context) => edit(context, pointed(context)!.definition!),
      },
      {
        ...inTree,
        title: "Remove the metric",
        when: isDerived,
        run: (context) =>
          cube.act("metric", {
            do: "addStep",
            step: { step: "removeMetric", name: pointed(context)!.name },
          }),
      },
    );
  },
} satisfies Plugin;
