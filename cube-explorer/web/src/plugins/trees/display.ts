import { ask, colorRanges, showPrompt, updateTree, updateView } from "../../api";
import type { Command, CommandContext, Sort } from "../../api";
import { availableColumns, chosenColumns, columnKinds, type ExtraColumn } from "./columns";
import { droppedParts, shortenings } from "./look";
import { parseNumber } from "./operations";

const toggled = <T>(list: T[], item: T) =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];

const sorts: [string, Sort["by"] | undefined][] = [
  ["By inclusive value", "inclusive"],
  ["By exclusive value", "exclusive"],
  ["By difference", "difference"],
  ["By name", "name"],
  ["By name and number", "number"],
  ["As in the report", undefined],
];

function sortCommand([title, by]: (typeof sorts)[number]): Command {
  return {
    menu: "tree",
    submenu: "Sort",
    order: 40,
    title,
    when: ({ view }) => by !== "difference" || Boolean(view.other),
    checked: ({ view, tree }) => view[tree]?.sort?.by === by,
    run: ({ tree }) => updateTree(tree, { sort: by && { by } }),
  };
}

function columnCommand(column: ExtraColumn): Command {
  const chosen = ({ tree }: CommandContext) => chosenColumns.value[tree] ?? [];
  return {
    menu: "tree",
    submenu: "Columns",
    order: 40,
    title: columnKinds[column].help,
    when: ({ view }) => availableColumns(view).includes(column),
    checked: (context) => chosen(context).includes(column),
    run(context) {
      chosenColumns.value = {
        ...chosenColumns.value,
        [context.tree]: toggled(chosen(context), column),
      };
    },
  };
}

function askColorRange({ tree }: CommandContext): void {
  const [low = "", high = ""] = colorRanges.value[tree]?.map(String) ?? [];
  showPrompt({
    title: "Colour range (leave empty for automatic)",
    submit: "Apply",
    fields: { From: low, To: high },
    onSubmit(fromText, toText) {
      const isAutomatic = !fromText && !toText;
      const from = parseNumber(fromText || "0", 0, Infinity);
      const to = isAutomatic ? 1 : parseNumber(toText, from, Infinity);
      if (to === from) throw new Error("The two ends must differ.");
      colorRanges.value = { ...colorRanges.value, [tree]: isAutomatic ? undefined : [from, to] };
    },
  });
}

async function nextMode({ view, tree }: CommandContext): Promise<void> {
  const { mode, modes } = await ask("rows", { view, tree, first: 0, count: 1 });
  updateTree(tree, { mode: modes[(modes.indexOf(mode) + 1) % modes.length] });
}

export const displayCommands: Command[] = [
  ...sorts.map(sortCommand),
  ...(Object.keys(columnKinds) as ExtraColumn[]).map(columnCommand),
  {
    menu: "tree",
    order: 41,
    title: "Colour range…",
    when: ({ tree }) => tree !== "metric",
    run: askColorRange,
  },
  { title: "Next value mode", keys: "v", run: nextMode },
  ...Object.keys(shortenings).map((part): Command => ({
    menu: "view",
    submenu: "Leave out of names",
    order: 20,
    title: part,
    checked: () => droppedParts.value.includes(part),
    run: () => (droppedParts.value = toggled(droppedParts.value, part)),
  })),
  ...(
    [
      ["Ranks in location names", "ranks"],
      ["Ghost metrics", "expert"],
    ] as const
  ).map(([title, key]): Command => ({
    menu: "view",
    order: 21,
    title,
    checked: ({ view }) => Boolean(view[key]),
    run: ({ view }) => updateView({ [key]: !view[key] }),
  })),
];
