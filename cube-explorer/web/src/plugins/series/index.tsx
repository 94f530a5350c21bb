import { type Plugin, select, Select, type TabProps } from "../../api";

function ShownRun({ summary: { runs }, view }: TabProps) {
  if (runs.length < 2) return null;
  const latest = view.system?.selected?.at(-1) ?? 0;
  const shown = runs.find(({ row, last }) => row <= latest && latest <= last) ?? runs[0]!;
  return (
    <Select
      label="Run"
      options={runs.map(({ row, label }) => ({ value: row, label }))}
      value={shown.row}
      onChange={(row) => select("system", [row])}
    />
  );
}

export default {
  name: "Series",
  help: "Names and chooses the run of a series that the numbers are of.",
  essential: true,
  setup(cube) {
    cube.addBarItem({ order: 5, component: ShownRun });
  },
} satisfies Plugin;
