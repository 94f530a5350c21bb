import type { Pane } from "../src/protocol";
import { expect, Explorer, test } from "./harness";
import { sample, writeReport } from "./reports";

const threads = ["cluster -", "node0 -"];

/** Leaves time expanded and selected, solve selected, and the ranks in sight. */
async function prepare(explorer: Explorer): Promise<void> {
  await explorer.open();
  await explorer.toggle("metric", "time");
  await explorer.select("call", "solve");
  await explorer.toggle("system", "cluster", "node0");
}

async function expectMode(explorer: Explorer, pane: Pane, mode: string, rows: string[]) {
  await explorer.pane(pane).getByLabel("Value mode").selectOption({ label: mode });
  await explorer.expectRows(pane, rows);
}

const calls = (numbers: string) =>
  numbers.split(" ").map((number, at) => `${["main", "solve", "send", "idle"][at]} ${number}`);
const ranks = (first: string, second: string) => [
  ...threads,
  `Rank 0 ${first}`,
  `Rank 1 ${second}`,
];

test("a row aggregates the selections to its left, and follows its own state", async ({
  explorer,
}) => {
  await explorer.open();
  await explorer.expectRows("metric", ["time 3,441.00", "visits 45"]);
  await explorer.expectRows("call", calls("111.00 666.00 888.00 1,776.00"));
  await explorer.expectRows("system", ["cluster 111.00"]);
  await expect(explorer.pane("system").locator(".subject")).toHaveText("time · main (exclusive)");

  await explorer.select("call", "solve");
  await explorer.select("call", "idle", "Control");
  await explorer.expectRows("system", ["cluster 2,442.00"]);
  await expect(explorer.pane("call").locator(".legend")).toContainText("2,442.000 sec");

  await explorer.toggle("call", "main");
  await explorer.expectSelected("call", ["main", "idle"]);
  await explorer.expectRows("system", ["cluster 3,441.00"]);

  await explorer.select("metric", "visits", "Control");
  await expect(explorer.page.getByRole("status")).toContainText("cannot be added");
  await explorer.expectSelected("metric", ["time"]);
});

test("each value mode gives its known numbers", async ({ explorer }) => {
  await prepare(explorer);
  await explorer.expectRows("metric", ["time 2,580.75", "mpi 860.25", "visits 45"]);
  await expectMode(explorer, "metric", "Own root percent", [
    "time 75.00",
    "mpi 25.00",
    "visits 100.00",
  ]);

  await explorer.expectRows("call", calls("83.25 499.50 666.00 1,332.00"));
  await expectMode(explorer, "call", "Own root percent", calls("6.67 40.00 53.33 100.00"));
  await expectMode(explorer, "call", "Metric root percent", calls("2.42 14.52 19.35 38.71"));
  await expectMode(explorer, "call", "Metric selection percent", calls("3.23 19.35 25.81 51.61"));

  await explorer.expectRows("system", ranks("49.50", "450.00"));
  await expectMode(explorer, "system", "Own root percent", ranks("9.91", "90.09"));
  await expectMode(explorer, "system", "Metric root percent", ranks("1.44", "13.08"));
  await expectMode(explorer, "system", "Metric selection percent", ranks("1.92", "17.44"));
  await expectMode(explorer, "system", "Call root percent", ranks("3.96", "36.04"));
  await expectMode(explorer, "system", "Call selection percent", ranks("9.91", "90.09"));
  await expectMode(explorer, "system", "Peer percent", ranks("11.00", "100.00"));
  await expectMode(explorer, "system", "Peer distribution", ranks("0.00", "100.00"));

  await explorer.select("system", "Rank 0");
  await explorer.command("Pane order: Metric, System, Call");
  await expectMode(explorer, "call", "System root percent", calls("0.32 1.92 2.56 5.11"));
  await expectMode(explorer, "call", "System selection percent", calls("3.23 19.35 25.81 51.61"));
});

test("each pane order gives its known numbers", async ({ explorer }) => {
  await prepare(explorer);
  await explorer.select("metric", "mpi");
  await explorer.select("system", "Rank 0");
  const noCalls = calls("- - - -");
  const noRanks = ranks("-", "-");
  const expected = {
    "Metric, Call, System": [
      "2,580.75 860.25 45",
      calls("27.75 166.50 222.00 444.00"),
      ranks("16.50", "150.00"),
    ],
    "Metric, System, Call": [
      "2,580.75 860.25 45",
      calls("2.75 16.50 22.00 44.00"),
      ranks("85.25", "775.00"),
    ],
    "Call, Metric, System": ["499.50 166.50 15", noCalls, ranks("16.50", "150.00")],
    "Call, System, Metric": ["49.50 16.50 10", noCalls, noRanks],
    "System, Metric, Call": ["255.75 85.25 30", calls("2.75 16.50 22.00 44.00"), noRanks],
    "System, Call, Metric": ["49.50 16.50 10", noCalls, noRanks],
  } satisfies Record<string, [string, string[], string[]]>;

  for (const [order, [metrics, callRows, systemRows]] of Object.entries(expected)) {
    await explorer.command(`Pane order: ${order}`);
    const [time, mpi, visits] = metrics.split(" ");
    await explorer.expectRows("metric", [`time ${time}`, `mpi ${mpi}`, `visits ${visits}`]);
    await explorer.expectRows("call", callRows);
    await explorer.expectRows("system", systemRows);
    for (const [at, name] of order.split(", ").entries()) {
      await expect(explorer.page.locator("[data-place]").nth(at)).toHaveAccessibleName(
        `${name} pane`,
      );
    }
  }
});

test("the flat view sums a region's call paths", async ({ explorer }) => {
  await explorer.open();
  await explorer.tab("Flat");
  await explorer.select("flat", "send");
  await expect(explorer.row("flat", "send")).toContainText("1,332.00");
  await explorer.expectRows("system", ["cluster 1,332.00"]);
  await explorer.toggle("flat", "solve");
  await expect(explorer.row("flat", "solve")).toContainText("222.00");
  await expect(explorer.row("flat", "Subroutines")).toContainText("444.00");
});

test("columns show inclusive and exclusive values and imbalance, and sort", async ({
  explorer,
}) => {
  await explorer.open();
  for (const column of [
    "Exclusive",
    "Maximum over threads or processes",
    "Imbalance (max / mean)",
  ]) {
    await explorer.pane("call").getByRole("button", { name: "Columns" }).click();
    await explorer.page.getByRole("menuitem", { name: column }).click();
  }
  const [main, solve, send, idle] = [
    "main 111.00 111.00 1,500.00 2.70",
    "solve 666.00 222.00 600.00 2.70",
    "send 888.00 888.00 800.00 2.70",
    "idle 1,776.00 1,776.00 1,600.00 2.70",
  ] as const;
  await explorer.expectRows("call", [main, solve, send, idle]);
  await explorer.tree("call").getByRole("button", { name: "Excl." }).click();
  await explorer.expectRows("call", [idle, main, send, solve]);
});

test("a second run gives differences and external percentages, or follows in a window", async ({
  explorer,
}) => {
  const slower = sample(2);
  slower.calls[1]!.name = "new";
  await explorer.view(
    writeReport(explorer.folder, "a", sample()),
    writeReport(explorer.folder, "b", slower),
  );
  await explorer.command("Open a report…");
  await explorer.page.getByRole("cell", { name: "a.cube" }).click();
  await explorer.settle();
  await explorer.command("Compare with another run…");
  await explorer.page.getByRole("cell", { name: "b.cube" }).click();
  await explorer.expectRows("call", [
    "main 111.00 1,665.00 3,330.00 -1,665.00 0.50",
    "solve 666.00 666.00 1,332.00 -666.00 0.50",
    "send 888.00 888.00 1,776.00 -888.00 0.50",
    "idle 1,776.00 1,776.00 - - -",
    "new - - 3,552.00 - -",
  ]);
  await expect(explorer.row("call", "idle")).toContainText("A only");
  await expect(explorer.row("call", "new")).toContainText("B only");
  await explorer.command("Save the difference…");
  await explorer.page.getByRole("button", { name: "Save", exact: true }).click();
  await expect(explorer.page.getByRole("status")).toHaveText(/^Saved .*difference.cubex/);
  await expectMode(explorer, "metric", "External percent", [
    "time 50.00 0.50",
    "visits 100.00 1.00",
  ]);

  const second = new Explorer(await explorer.page.context().newPage());
  await second.goTo(explorer.page.url().replace(/#.*/, ""));
  await second.command("Open a report…");
  await second.page.getByRole("cell", { name: "b.cube" }).click();
  await second.tree("call").waitFor();
  for (const window of [explorer, second])
    await window.command("In step with other windows: Call pane");
  await explorer.select("call", "solve");
  await second.expectRows("system", ["cluster 1,332.00"]);
  await second.toggle("call", "solve");
  await explorer.expectRows("system", ["cluster 222.00 -222.00 0.50"]);
  second.close();
});

test("small numbers line up, and none reads as zero", async ({ explorer }) => {
  const times = { large: 0.25, small: 0.0012, tiny: 1e-9, none: 0 };
  const roots = Object.entries(times).map(([name, time]) => ({
    name,
    values: { time: [time, 0, 0] },
  }));
  await explorer.open({ ...sample(), calls: roots });
  await explorer.expectRows("call", [
    "large 0.2500",
    "small 0.0012",
    "tiny <0.0001",
    "none 0.0000",
  ]);
  await explorer.toggle("metric", "time");
  await explorer.expectRows("metric", ["time 0.2512", "mpi 0.0000", "visits 0"]);
});
