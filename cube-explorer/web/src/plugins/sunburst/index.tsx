import { act, type Answer, type Arc, Await, Button, Checkbox, Empty, type Plugin } from "../../api";
import { select, shared, type TabProps, Toolbar, useAnswer } from "../../api";
import { useCamera } from "../plotting/camera";
import { shadingOf, StretchOption } from "../plotting/colors";
import { zoomedRow } from "../plotting/state";
import { Plot } from "../plotting/Plot";
import { aroundCenter, sunburstScene } from "./scene";

const allLevels = shared("sunburst.allLevels", true);
const zoomOf = zoomedRow("sunburst.root");
/** About two pixels on the outer ring of a maximized pane. */
const minWidth = 1 / 1000;

function SunburstTab({ view }: TabProps) {
  const [root, setRoot] = zoomOf(view);
  const answer = useAnswer("sunburst", { view, root, minWidth, allLevels: allLevels.value });
  const { camera, controls, reset, isMoved } = useCamera(aroundCenter);
  const resetAll = () => {
    reset();
    setRoot();
  };
  const open = ({ row, state }: Arc) => {
    if (allLevels.value) setRoot(row === root ? undefined : row);
    else if (state !== "leaf") void act("system", { do: "toggle", row });
  };

  const plot = (data: Answer<"sunburst">) => {
    const { arcs } = data;
    if (arcs.length === 0) return <Empty title="No locations">The system tree is empty.</Empty>;
    const shares = arcs.map(({ colour }) => colour && 100 * colour);
    const shading = shadingOf(
      { ...data.scale, unit: "% of the ring's largest", isInteger: true, max: 100 },
      shares,
    );
    // A row that is alone in its ring has nothing to be compared with, and stays grey.
    const colorOf = ({ colour, width }: Arc) =>
      shading.colorOf(width === 1 && colour === 1 ? null : colour && 100 * colour);
    return (
      <Plot
        {...controls}
        name="Sunburst"
        subject={`${arcs[0]!.row}`}
        hint={`Click to select, double-click to ${allLevels.value ? "focus" : "expand"}. Drag to rotate.`}
        shading={shading}
        layout={(size) => sunburstScene(data, colorOf, camera, size)}
        onPick={(item, toggle) => select("system", [arcs[item]!.row], toggle)}
        onOpen={(item) => open(arcs[item]!)}
        keys={{ ...controls.keys, "0": resetAll }}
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
        <Button kind="quiet" disabled={!isMoved && root === undefined} onClick={resetAll}>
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
