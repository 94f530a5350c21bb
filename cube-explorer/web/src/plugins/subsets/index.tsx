import { Button, shared, showPrompt, updateView } from "../../api";
import type { Command, CommandContext, Plugin, RowId, TabProps, View } from "../../api";

type Subset = [name: string, locations: NonNullable<View["subset"]>];

const defined = shared<[string, RowId[]][]>("subsets", [], { holdsRows: true });
const subsets = (): Subset[] => [
  ["All locations", "all"],
  ["Visited locations", "visited"],
  ...defined.value,
];
const isActive = (view: View, [, locations]: Subset) =>
  String(view.subset ?? "all") === String(locations);

const inMenu = {
  menu: "tree",
  submenu: "Subset for statistics",
  order: 32,
  when: ({ tree }: CommandContext) => tree === "system",
} as const;

function define({ rows }: CommandContext): void {
  showPrompt({
    title: "New subset from the selection",
    submit: "Create",
    fields: { Name: `Subset ${defined.value.length + 1}` },
    onSubmit(name) {
      if (!name) throw new Error("The subset needs a name.");
      defined.value = [...defined.value.filter(([other]) => other !== name), [name, rows]];
      updateView({ subset: rows });
    },
  });
}

function ActiveSubset({ view }: TabProps) {
  if ((view.subset ?? "all") === "all") return null;
  return (
    <span class="chip">
      <span class="clip">
        Statistics: {subsets().find((subset) => isActive(view, subset))?.[0] ?? "a subset"}
      </span>
      <Button
        icon="close"
        title="Use all locations"
        onClick={() => updateView({ subset: "all" })}
      />
    </span>
  );
}

export default {
  name: "Subsets",
  help: "Named sets of locations, to which statistics can be limited.",
  setup(cube) {
    cube.addBarItem({ order: 30, component: ActiveSubset });
    cube.addCommand(
      () =>
        subsets().map((subset): Command => ({
          ...inMenu,
          title: subset[0],
          checked: ({ view }) => isActive(view, subset),
          run: () => updateView({ subset: subset[1] }),
        })),
      { ...inMenu, title: "New from the selection…", run: define },
    );
  },
} satisfies Plugin;
