import { Await, describeCount, formatNumber, select, Table, useAnswer } from "../../api";
import type { Answer, Plugin, RegionImbalance, TableColumn, TabProps } from "../../api";
import { showTabFor } from "../../api";

async function goTo({ row, highest }: RegionImbalance): Promise<void> {
  await showTabFor("flat", "flat", row);
  await select("system", [highest.row]);
}

const clipped = (text: string) => (
  <div class="clip" title={text}>
    {text}
  </div>
);

function Regions({ scale, regions }: Answer<"imbalance">) {
  const amount = (title: string, key: "lost" | "mean" | "max"): TableColumn<RegionImbalance> => ({
    title: scale.unit ? `${title} [${scale.unit}]` : title,
    numeric: true,
    value: (region) => region[key],
    render: (region) => formatNumber(region[key], { among: scale.max }),
  });
  const columns: TableColumn<RegionImbalance>[] = [
    { title: "Region", value: ({ label }) => label, render: ({ label }) => clipped(label) },
    amount("Lost", "lost"),
    {
      title: "Max / mean",
      numeric: true,
      value: ({ imbalance }) => imbalance,
      render: ({ imbalance }) => formatNumber(imbalance, { among: 10 }),
    },
    amount("Max", "max"),
    {
      title: "Highest",
      value: ({ highest }) => highest.label,
      render: ({ highest }) => clipped(highest.label),
    },
    { title: "Of", value: describeCount, render: (region) => clipped(describeCount(region)) },
  ];
  return (
    <div class="fill">
      <p class="muted padded">
        {scale.subject}, exclusive. Lost is the maximum less the mean: of a time, what perfect
        balance would save.
      </p>
      <Table name="Imbalance" columns={columns} rows={regions} onSelect={goTo} />
    </div>
  );
}

function Imbalance({ view: { report, metric, system, expert } }: TabProps) {
  const answer = useAnswer("imbalance", { view: { report, metric, system, expert } });
  return <Await value={answer}>{(data) => <Regions {...data} />}</Await>;
}

export default {
  name: "Imbalance",
  help: "Ranks the regions by how unevenly they are spread over threads or processes.",
  setup(cube) {
    cube.addTab({
      id: "imbalance",
      title: "Imbalance",
      place: "system",
      order: 12,
      when: (summary) => summary.locations > 1,
      component: Imbalance,
    });
  },
} satisfies Plugin;
