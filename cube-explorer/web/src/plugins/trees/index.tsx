import "./trees.css";
import { paneOf, type Plugin, type Tree } from "../../api";
import { displayCommands } from "./display";
import { exportCommands } from "./exporting";
import { operations } from "./operations";
import { TreeView } from "./TreeView";

const titles: [Tree, string][] = [
  ["metric", "Metrics"],
  ["call", "Call tree"],
  ["flat", "Flat"],
  ["task", "Tasks"],
  ["system", "System tree"],
];

export default {
  name: "Trees",
  help: "The three coupled trees, the flat view and the tasks.",
  essential: true,
  setup(cube) {
    cube.addCommand(...operations, ...displayCommands, ...exportCommands);
    titles.forEach(([tree, title], order) =>
      cube.addTab({
        id: tree,
        title,
        place: paneOf(tree),
        order,
        tree,
        when: (summary) => tree !== "task" || summary.hasTasks,
        component: ({ view }) => <TreeView tree={tree} view={view} />,
      }),
    );
  },
} satisfies Plugin;
