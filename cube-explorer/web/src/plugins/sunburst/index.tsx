import { act, type Answer, type Arc, Await, Button, Checkbox, Empty, type Plugin } from "../../api";
import {
  type Point,
  select,
  shared,
  type TabProps,
  Toolbar,
  useAnswer,
  useRef,
  useState,
} from "../../api";
import { useCamera } from "../plotting/camera";
import { ownShading, shadingOf, StretchOption } from "../plotting/colors";
import { zoomedRow } from "../plotting/state";
import { Plot, type PlotProps } from "../plotting/Plot";
import { resized, type Weights, widened } from "./resizing";
import { aroundCenter, sunburstScene } from "./scene";

const allLevels = shared("sunburst.allLevels", true);
const zoomOf = zoomedRow("sunburst.root");
/** About two pixels on the outer ring of a maximized pane. */
const minWidth = 1 / 1000;

function SunburstTab({ view }: TabProps) {
  const [root, setRoot] = zoomOf(view);
  const answer = useAnswer("sunburst", { view, root, minWidth, allLevels: allLevels.value });
  const { camera, controls, reset, isMoved } = useCamera(aroundCenter);
  const [weights, setWeights] = useState<Weights>();
  const held = useRef<{ start?: Point; arc?: Arc }>({});
  const widen = (arc: Arc | undefined, factor: number) =>
    arc && setWeights((before) => widened(before ?? {}, arc, factor));
  const resetAll = () => {
    setWeights(undefined);
    reset();
    setRoot();
  };
  const open = ({ row, state }: Arc) => {
    if (allLevels.value) setRoot(row === root ? undefined : row);
    else if (state !== "leaf") void act("system", { do: "toggle", row });
  };

  const plot = (data: Answer<"sunburst">) => {
    const arcs = weights ? resized(data.arcs, weights) : data.arcs;
    if (arcs.length === 0) return <Empty title="No locations">The system tree is empty.</Empty>;
    const shares = arcs.map(({ colour }) => colour && 100 * colour);
    const own = ownShading("system", data.scale);
    const shading =
      own ??
      shadingOf(
        { ...data.scale, unit: "% of the ring's largest", isInteger: true, max: 100, spread: 100 },
        shares,
      );
    // A row that is alone in its ring has nothing to be compared with, and stays grey.
    const colorOf = ({ colour, width, value }: Arc) =>
      own?.colorOf(value) ??
      shading.colorOf(width > 1 - 1e-9 && colour === 1 ? null : colour && 100 * colour);
    const layout: PlotProps["layout"] = (size) =>
      sunburstScene({ ...data, arcs }, colorOf, camera, size);
    const onDrag: PlotProps["onDrag"] = (drag, event) => {
      if (!event.ctrlKey && !event.metaKey) return controls.onDrag?.(drag, event);
      const { start, last, now, done } = drag;
      if (held.current.start !== start)
        held.current = { start, arc: arcs[layout(start).itemAt(start) ?? -1] };
      const { turn } = aroundCenter(last, now, camera);
      if (!done) widen(held.current.arc, Math.exp(2 * Math.sin(turn)));
    };
    return (
      <Plot
        {...controls}
        name="Sunburst"
        caption={data.scale.subject}
        subject={`${arcs[0]!.row}`}
        hint={`Double-click to ${allLevels.value ? "focus" : "expand"}. Drag rotates, Ctrl+drag resizes.`}
        shading={shading}
        layout={layout}
        onDrag={onDrag}
        onPick={(item, toggle) => select("system", [arcs[item]!.row], toggle)}
        onOpen={(item) => open(arcs[item]!)}
        keys={{
          ...controls.keys,
          "0": resetAll,
          ">": (item) => widen(arcs[item ?? -1], 2),
          "<": (item) => widen(arcs[item ?? -1], 0.5),
        }}
      />
    );
  };

  return (
    <>
      <Toolbar>
        <Checkbox
          label="All levels"
          value={allLevels.value}
          onChange={(value) => (allLevels.value = value)}
        />
        <StretchOption />
        <span class="spacer" />
        <Button
          kind="quiet"
          disabled={!isMoved && !weights && root === undefined}
          onClick={resetAll}
        >
          Reset
        </Button>
      </Toolbar>
      <Await value={answer}>{plot}</Await>
    </>
  );
}

export default {
  name: "Sunburst",
  help: "The system tree as rings, coloured by value.",
  setup(cube) {
    cube.addTab({
      id: "sunburst",
      title: "Sunburst",
      place: "system",
      order: 11,
      tree: "system",
      component: SunburstTab,
    });
  },
} satisfies Plugin;
