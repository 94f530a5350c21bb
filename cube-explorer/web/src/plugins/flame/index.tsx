import { act, type Answer, Await, Button, Checkbox, Empty, type Plugin, Select } from "../../api";
import { shared, type TabProps, Toolbar, useAnswer } from "../../api";
import { type Band, Bands } from "../plotting/Bands";
import { zoomedRow } from "../plotting/state";
import { optionsOf } from "../plotting/text";
import { FindBar, findRequest, isFinding } from "../trees/FindBar";
import { colorFrames, type Coloring, describeFrame } from "./colors";

const chosenColoring = shared<Coloring>("flame.coloring", "paradigm");
const rising = shared("flame.rising", false);
const zoomOf = zoomedRow("flame.root");
/** So many callers of the zoomed call path stay in sight, as the way back. */
const mostAncestors = 8;

function FlameTab({ view }: TabProps) {
  const [root, setRoot] = zoomOf(view);
  const options = optionsOf<Coloring>({
    paradigm: "Paradigm",
    exclusive: "Exclusive value",
    imbalance: "Imbalance",
    ...(view.other && { difference: "Difference" }),
  });
  const coloring = options.find(({ value }) => value === chosenColoring.value)?.value ?? "paradigm";
  const imbalance = coloring === "imbalance";
  const answer = useAnswer("flame", { view, root, minWidth: 1 / innerWidth, imbalance });

  const isSearching = Boolean(view.call?.find);
  const matches = useAnswer(
    "rows",
    isSearching ? { view, tree: "call", first: 0, count: 0 } : null,
  );

  const plot = ({ frames, scale, ...rest }: Answer<"flame">) => {
    if (!frames.some((frame) => frame.value)) {
      return (
        <Empty title="Nothing to show">
          The selected metric is zero or undefined in these call paths.
        </Empty>
      );
    }
    const ancestors = rest.ancestors.slice(-mostAncestors);
    const [colors, legends] = colorFrames(frames, scale, coloring);
    const shift = ancestors.length - frames[0]!.depth;
    const bands: (Band & { row: number })[] = [
      ...ancestors.map((ancestor, depth) => ({
        ...ancestor,
        depth,
        start: 0,
        width: 1,
        color: "border",
      })),
      ...frames.map((frame, at) => ({
        ...frame,
        depth: frame.depth + shift,
        color: isSearching && !frame.isFound ? "border" : colors[at]!,
      })),
    ];
    const describe = (item: number) => {
      const frame = frames[item - ancestors.length];
      return frame
        ? describeFrame(frame, scale, view.other !== undefined)
        : { title: bands[item]!.label, facts: [] };
    };
    const zoomIn = (item?: number) => item !== undefined && setRoot(bands[item]!.row);
    return (
      <Bands
        {...legends}
        subject={`${frames[0]!.row} ${frames[1]?.row}`}
        name="Flame graph"
        caption={scale.subject}
        hint="Click to select, double-click to zoom."
        bands={bands}
        entry={ancestors.length}
        rising={rising.value}
        isInteger={scale.isInteger}
        describe={describe}
        onPick={(item, toggle) =>
          act("call", { do: "select", rows: [bands[item]!.row], toggle, collapse: true })
        }
        onOpen={zoomIn}
        keys={{ "+": zoomIn, "-": () => setRoot(ancestors.at(-1)?.row), "0": () => setRoot() }}
      />
    );
  };

  return (
    <>
      <Toolbar>
        <Select
          label="Colour"
          value={coloring}
          options={options}
          onChange={(value) => (chosenColoring.value = value)}
        />
        <Checkbox
          label="Root at the bottom"
          value={rising.value}
          onChange={(value) => (rising.value = value)}
        />
        <span class="spacer" />
        <Button
          icon="search"
          title="Find (Ctrl+F)"
          onClick={() => (findRequest.value = { tree: "call" })}
        />
        <Button kind="quiet" disabled={root === undefined} onClick={() => setRoot()}>
          Reset
        </Button>
      </Toolbar>
      {isFinding(view, "call") && <FindBar tree="call" view={view} rows={matches.value} />}
      <Await value={answer}>{plot}</Await>
    </>
  );
}

export default {
  name: "Flame graph",
  help: "The call tree as bars, each as wide as its inclusive value.",
  setup(cube) {
    cube.addTab({
      id: "flame",
      title: "Flame graph",
      place: "call",
      order: 10,
      tree: "call",
      component: FlameTab,
    });
  },
} satisfies Plugin;
