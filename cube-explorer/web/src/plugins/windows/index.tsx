import { act, Button, computed, effect, type Pane, type Plugin, shared, view } from "../../api";
import type { Command, Tree, View } from "../../api";

const paneNames: Record<Pane, string> = { metric: "Metric", call: "Call", system: "System" };
const panes = Object.keys(paneNames) as Pane[];

/** The panes that this window keeps in step with others. */
const linked = shared<Pane[]>("linkedPanes", []);

const treesOf = (pane: Pane): Tree[] => (pane === "call" ? ["call", "flat", "task"] : [pane]);
const linkedTrees = computed(() => linked.value.flatMap(treesOf));

function stateOf(tree: Tree): string {
  const { selected, expansion, mode } = view.value?.[tree] ?? {};
  return JSON.stringify([selected, expansion, mode]);
}

function synchronise(): () => void {
  const channel = new BroadcastChannel(`cube ${location.pathname}`);
  // What the others know of, so that following them is not echoed back.
  const known = new Map<Tree, string>();
  let following = 0;
  channel.onmessage = async ({
    data: { tree, leader },
  }: MessageEvent<{ tree: Tree; leader: View }>) => {
    if (!view.value || !linkedTrees.value.includes(tree)) return;
    following++;
    await act(tree, { do: "follow", leader });
    following--;
  };
  const stop = effect(() => {
    for (const tree of linkedTrees.value) {
      const [before, now] = [known.get(tree), stateOf(tree)];
      known.set(tree, now);
      if (before !== undefined && before !== now && following === 0 && view.value)
        channel.postMessage({ tree, leader: view.value });
    }
  });
  return () => {
    stop();
    channel.close();
  };
}

function Linked() {
  if (linked.value.length === 0) return null;
  return (
    <span class="chip">
      <span class="clip">In step: {linked.value.join(", ")}</span>
      <Button
        icon="close"
        title="Stop following other windows"
        onClick={() => (linked.value = [])}
      />
    </span>
  );
}

export default {
  name: "Windows",
  help: "Keeps selections, expansions and value modes in step between windows.",
  setup(cube) {
    // Widgets know nothing of each other's reports.
    if (cube.home.value === "notebook") return;
    const inMenu = { menu: "view", submenu: "In step with other windows", order: 12 } as const;
    const isLinked = computed(() => linked.value.length > 0 && cube.summary.value !== null);
    effect(() => (isLinked.value ? synchronise() : undefined));
    cube.addBarItem({ order: 40, component: Linked });
    cube.addCommand(
      { ...inMenu, title: "All panes", run: () => (linked.value = panes) },
      ...panes.map((pane): Command => ({
        ...inMenu,
        title: `${paneNames[pane]} pane`,
        checked: () => linked.value.includes(pane),
        run: () =>
          (linked.value = panes.filter(
            (other) => linked.value.includes(other) !== (other === pane),
          )),
      })),
    );
  },
} satisfies Plugin;
