import {
  ask,
  Await,
  Button,
  Checkbox,
  Empty,
  type Plugin,
  select,
  Select,
  shared,
  state,
} from "../../api";
import { type Size, type Tab, type TabProps, Toolbar, usePending } from "../../api";
import { type Rotation, useCamera } from "../plotting/camera";
import { ownShading, shadingOf, StretchOption } from "../plotting/colors";
import { Plot } from "../plotting/Plot";
import { range } from "../plotting/scene";
import { type Arrangement, extentOf, firstArrangement } from "./arrangement";
import { AxesBar } from "./AxesBar";
import { groupsOf, titleOf } from "./grouping";
import { sideBySide, stacked } from "./planes";
import { type Cells, topologyScene } from "./scene";

const arrangements = shared<Record<number, Arrangement>>("topology.arrangements", {});
const chosenSpacing = shared<number | null>("topology.spacing", null);
const showsUnused = shared("topology.unusedPlanes", true);

/** Spacing 0 puts the planes side by side. */
const spacings = [
  { value: 0, label: "Side by side" },
  { value: 1, label: "Stacked" },
  { value: 0.4, label: "Stacked closely" },
];

const turntable: Rotation = (last, now) => ({
  turn: (last.x - now.x) / 150,
  tilt: (now.y - last.y) / 300,
});

function usedPlanes({ size: [columns, rows, planes], rows: occupants }: Cells): number[] {
  const cells = columns * rows;
  return range(planes).filter((z) =>
    occupants.slice(z * cells, (z + 1) * cells).some((row) => row !== null),
  );
}

const tabIdOf = (index: number) => `topology${index}`;
const groupsIn = ({ topologies }: TabProps["summary"]) =>
  groupsOf(topologies.map(({ name }) => name));

/** Chooses among the topologies that share a tab. */
function MemberSelect({ summary, index }: Pick<TabProps, "summary"> & { index: number }) {
  const { members } = groupsIn(summary).find((group) => group.members.includes(index))!;
  if (members.length === 1) return null;
  const options = members.map((value) => {
    const { name, dimensions } = summary.topologies[value]!;
    const sizes = dimensions.map(({ size }) => size).join(" × ");
    return { value, label: `${value}: ${titleOf(name, value)}, ${sizes}` };
  });
  const show = (next: number) => {
    const { tabs } = state.value;
    const place = tabs?.side === tabIdOf(index) ? "side" : "system";
    state.value = { ...state.value, tabs: { ...tabs, [place]: tabIdOf(next) } };
  };
  return <Select label="Topology" hideLabel options={options} value={index} onChange={show} />;
}

function TopologyTab({ view, summary, index }: TabProps & { index: number }) {
  const { dimensions } = summary.topologies[index]!;
  const arrangement = arrangements.value[index] ?? firstArrangement(dimensions);
  const question = { view, index, ...arrangement };
  // The cells keep the arrangement that they answer, as they stay in sight until the next arrive.
  const answer = usePending(JSON.stringify(question), async (signal): Promise<Cells> => ({
    ...(await ask("topology", question, { signal, channel: `topology${index}` })),
    ...arrangement,
  }));
  const depth = extentOf(dimensions, arrangement.axes[2]!);
  const used = answer.value ? usedPlanes(answer.value) : [];
  const planes = showsUnused.value ? range(answer.value?.size[2] ?? 0) : used;
  const spacing = chosenSpacing.value ?? (depth <= 8 ? 1 : 0);
  const isStacked = spacing > 0 && planes.length > 1;
  const { camera, controls, reset, isMoved } = useCamera(isStacked ? turntable : undefined);

  const plot = (cells: Cells) => {
    if (used.length === 0) {
      return <Empty title="No locations here">All cells of this slice are unused.</Empty>;
    }
    const shading = ownShading("system", cells.scale) ?? shadingOf(cells.scale, cells.values);
    const lattice = { columns: cells.size[0], rows: cells.size[1], planes: planes.length };
    const grids = (size: Size) =>
      isStacked ? stacked(lattice, size, camera, spacing) : sideBySide(lattice, size, camera);
    const pick = (item: number, toggle: boolean) => {
      const row = cells.rows[item];
      if (row != null) void select("system", [row], toggle);
    };
    return (
      <Plot
        {...controls}
        name="Topology"
        caption={cells.scale.subject}
        subject={JSON.stringify(cells.axes)}
        hint={`Click to select. Drag to ${isStacked ? "rotate" : "pan"}, scroll to zoom.`}
        shading={shading}
        layout={(size) => topologyScene(cells, dimensions, planes, grids(size), shading)}
        onPick={pick}
      />
    );
  };

  return (
    <>
      <Toolbar>
        <MemberSelect summary={summary} index={index} />
        {depth > 1 && (
          <Select
            label="Planes"
            hideLabel
            value={spacing}
            options={spacings}
            onChange={(value) => (chosenSpacing.value = value)}
          />
        )}
        <StretchOption />
        {used.length < (answer.value?.size[2] ?? 0) && (
          <Checkbox
            label="Unused planes"
            value={showsUnused.value}
            onChange={(value) => (showsUnused.value = value)}
          />
        )}
        <span class="spacer" />
        <Button kind="quiet" disabled={!isMoved} onClick={reset}>
          Reset
        </Button>
      </Toolbar>
      <AxesBar
        dimensions={dimensions}
        value={arrangement}
        onChange={(value) => (arrangements.value = { ...arrangements.value, [index]: value })}
      />
      <Await value={answer}>{plot}</Await>
    </>
  );
}

/** A tab's component must stay the same function, or each new summary would mount it anew. */
const components: Tab["component"][] = [];

export default {
  name: "Topologies",
  help: "The locations on each Cartesian grid of the report, coloured by value.",
  setup(cube) {
    cube.addTab((summary) =>
      groupsIn(summary).map(({ title, members }) => {
        // The tab takes the id of the member that is shown, so a link names that one.
        const shown = Object.values(state.value.tabs ?? {});
        const index = members.find((member) => shown.includes(tabIdOf(member))) ?? members[0]!;
        return {
          id: tabIdOf(index),
          title,
          place: "system",
          order: 12,
          tree: "system",
          component: (components[index] ??= (props) => <TopologyTab {...props} index={index} />),
        };
      }),
    );
  },
} satisfies Plugin;
