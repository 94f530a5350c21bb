import type { CommandContext, Plugin } from "../../api";

const markedIn = ({ view, tree }: CommandContext) => view[tree]?.marked ?? [];

export default {
  name: "Markers",
  help: "Tags rows, and tells where each metric comes from.",
  setup(cube) {
    const greysOthers = cube.shared("greyUnmarked", false);
    const showsOrigins = cube.shared("metricOrigins", false);

    cube.addMarker((row, tree) => {
      if (row.marked === "self") return { color: "var(--good)", badge: "marked" };
      if (row.marked) return { color: "var(--good)", frame: "solid" };
      return greysOthers.value && cube.view.value?.[tree]?.marked?.length ? { dim: true } : null;
    });
    cube.addMarker((row, tree) => {
      if (tree !== "metric" || !showsOrigins.value) return null;
      const origin = cube.summary.value?.metrics.find(({ id }) => id === row.id)?.origin;
      return origin && origin !== "unknown" ? { badge: origin } : null;
    });

    const marks = { menu: "tree", submenu: "Marks", order: 31 } as const;
    const ifMarked = { ...marks, when: (context: CommandContext) => markedIn(context).length > 0 };
    cube.addCommand(
      {
        ...marks,
        title: "Mark this row",
        keys: "m",
        checked: (context) => markedIn(context).includes(context.row),
        run(context) {
          const [before, rows] = [markedIn(context), new Set(context.rows)];
          const others = before.filter((row) => !rows.has(row));
          cube.updateTree(context.tree, {
            marked: before.includes(context.row) ? others : [...others, ...rows],
          });
        },
      },
      {
        ...ifMarked,
        title: "Expand to all marks",
        run: ({ tree }) => cube.act(tree, { do: "expandMarked" }),
      },
      {
        ...ifMarked,
        title: "Grey the other rows",
        checked: () => greysOthers.value,
        run: () => (greysOthers.value = !greysOthers.value),
      },
      {
        ...ifMarked,
        title: "Remove all marks",
        run: ({ tree }) => cube.updateTree(tree, { marked: [] }),
      },
      {
        menu: "view",
        order: 22,
        title: "Origins of metrics",
        checked: () => showsOrigins.value,
        run: () => (showsOrigins.value = !showsOrigins.value),
      },
    );
  },
} satisfies Plugin;
