import { act, paneOf, showPrompt, updateTree } from "../../api";
import type { Action, Command, CommandContext } from "../../api";
import { findRequest } from "./FindBar";

type Details = Omit<Command, "run">;

function acting(details: Details, action: (context: CommandContext) => Action): Command {
  return { menu: "tree", ...details, run: (context) => act(context.tree, action(context)) };
}

/** Reads a number that the user typed. */
export function parseNumber(text: string, min: number, max: number): number {
  const number = Number(text);
  if (text !== "" && number >= min && number <= max && Number.isFinite(number)) return number;
  const range = max === Infinity ? `of at least ${min}` : `from ${min} to ${max}`;
  throw new Error(`“${text}” is not a number ${range}, written like 2.5.`);
}

function askPercent(title: string, use: (percent: number) => unknown): void {
  showPrompt({
    title,
    submit: "Hide",
    fields: { "Below (% of the scale)": "1" },
    onSubmit: (text) => use(parseNumber(text.replace(/\s*%$/, ""), 0, 100)),
  });
}

const hasPaths = ({ tree }: CommandContext) => tree === "call" || tree === "task";
const isFinding = ({ view, tree }: CommandContext) => Boolean(view[tree]?.find);
const expand = { submenu: "Expand", order: 10 };
const collapse = { submenu: "Collapse", order: 11 };
const find = { submenu: "Matches", order: 30, when: isFinding };
const hide: Omit<Details, "title"> = {
  menu: "tree",
  submenu: "Hide",
  order: 21,
  when: ({ tree }) => tree !== "metric",
};
const cut = { order: 20, submenu: "Cut", when: ({ tree }: CommandContext) => tree === "call" };

export const operations: Command[] = [
  acting({ title: "Hot path", keys: "h", order: 10, when: hasPaths }, ({ row }) => ({
    do: "hotPath",
    row,
  })),
  acting({ ...expand, title: "Subtree", keys: "e" }, ({ row }) => ({ do: "expandAll", row })),
  acting({ ...expand, title: "All", keys: "E" }, () => ({ do: "expandAll" })),
  acting({ ...expand, title: "Largest", keys: "l" }, ({ row }) => ({ do: "expandLargest", row })),
  acting({ ...expand, title: "Down to this level" }, ({ row }) => ({ do: "expandLevel", row })),
  acting({ ...collapse, title: "Subtree", keys: "c" }, ({ row }) => ({ do: "collapseAll", row })),
  acting({ ...collapse, title: "All", keys: "C" }, () => ({ do: "collapseAll" })),

  ...(
    [
      ["Set as root", "setRoot", "r"],
      ["Prune", "prune", "Delete"],
      ["Set as leaf", "setLeaf", undefined],
    ] as const
  ).map(([title, step, keys]) =>
    acting({ ...cut, title, keys }, ({ rows }) => ({ do: "addStep", step: { step, rows } })),
  ),
  acting({ ...cut, submenu: "Loop", title: "Set as loop" }, ({ row }) => ({
    do: "addStep",
    step: { step: "setLoop", row },
  })),
  acting(
    {
      ...cut,
      submenu: "Loop",
      title: "Hide iterations",
      when: ({ tree, summary }) => paneOf(tree) === "call" && summary.loop?.hidden === false,
    },
    () => ({ do: "addStep", step: { step: "hideIterations" } }),
  ),

  {
    ...hide,
    title: "Small rows, as values change…",
    run: ({ tree }) =>
      askPercent("Hide small rows as values change", (hideBelow) =>
        updateTree(tree, { hideBelow }),
      ),
  },
  {
    ...hide,
    title: "Small rows, once…",
    run: ({ tree }) =>
      askPercent("Hide small rows once", (percent) => act(tree, { do: "hideBelow", percent })),
  },
  {
    ...hide,
    title: "This row",
    run: ({ view, tree, rows }) =>
      updateTree(tree, { hidden: [...(view[tree]?.hidden ?? []), ...rows] }),
  },
  acting({ ...hide, title: "Show this row's children" }, ({ row }) => ({
    do: "showChildren",
    row,
  })),
  {
    ...hide,
    title: "Show all rows",
    run: ({ tree }) => updateTree(tree, { hidden: undefined, hideBelow: undefined }),
  },

  {
    menu: "tree",
    title: "Find…",
    keys: "Ctrl+f",
    order: 30,
    run: ({ tree }) => (findRequest.value = { tree }),
  },
  acting({ ...find, title: "Next", keys: "F3" }, () => ({ do: "findNext" })),
  acting({ ...find, title: "Previous", keys: "Shift+F3" }, () => ({ do: "findPrevious" })),
  acting({ ...find, title: "Expand all" }, () => ({ do: "expandFound" })),
  acting(
    {
      ...find,
      title: "Select all",
      when: (context) => isFinding(context) && context.tree !== "metric",
    },
    () => ({ do: "selectFound" }),
  ),
];
