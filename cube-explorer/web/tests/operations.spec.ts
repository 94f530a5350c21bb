import { expect, test } from "./harness";
import { type CallPath, sample } from "./reports";

const start = ["main 111.00", "solve 666.00", "send 888.00", "idle 1,776.00"];

test("cuts change the totals, and are undone", async ({ explorer, page }) => {
  await explorer.open();
  await explorer.row("call", "solve").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Cut" }).click();
  await page.getByRole("menuitem", { name: "Prune" }).click();
  await explorer.expectRows("call", ["main 777.00", "send 888.00", "idle 1,776.00"]);
  await page.getByRole("button", { name: "Undo" }).click();
  await explorer.expectRows("call", start);

  await explorer.select("call", "solve");
  await explorer.command("Cut: Set as root");
  await explorer.expectRows("metric", ["time 666.00", "visits 15"]);
  await page.keyboard.press("Control+z");
  await explorer.expectRows("metric", ["time 3,441.00", "visits 45"]);

  await explorer.select("call", "main");
  await explorer.command("Cut: Set as leaf");
  await explorer.expectRows("call", ["main 1,665.00", "idle 1,776.00"]);
});

test("hidden rows join their parent's number", async ({ explorer, page }) => {
  await explorer.open();
  await explorer.command("Hide: Small rows, as values change…");
  await page.getByLabel("Below").fill("4o");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("is not a number from 0 to 100");
  await page.getByLabel("Below").fill("40 %");
  await page.keyboard.press("Enter");
  await explorer.expectRows("call", ["main 777.00", "send 888.00", "idle 1,776.00"]);
  await expect(explorer.row("call", "main")).toContainText("85.71% hidden");
  await explorer.command("Hide: Show all rows");
  await explorer.expectRows("call", start);
});

test("the keyboard alone walks, finds and marks", async ({ explorer, page }) => {
  const press = async (...keys: string[]) => {
    for (const key of keys) {
      await page.keyboard.press(key);
      await explorer.settle();
    }
  };
  await explorer.open();
  await press("2", "ArrowDown", "ArrowRight");
  await explorer.expectRows("system", ["cluster 222.00"]);
  await press("Shift+ArrowDown");
  await explorer.expectSelected("call", ["solve", "send"]);
  await press("Home", "Shift+C", "h");
  await explorer.expectRows("system", ["cluster 888.00"]);

  await press("m", "Shift+C", "Control+f");
  await page.keyboard.type("^se");
  await expect(explorer.pane("call")).toContainText("2 found");
  await expect(explorer.row("call", "main")).toHaveAttribute("data-found", "below");
  await expect(explorer.row("call", "main").locator(".label")).toHaveCSS("outline-style", "solid");
  await press("Enter");
  await explorer.expectRows("system", ["cluster 444.00"]);
  await press("Escape", "Shift+F10", "Escape", "End");
  await explorer.expectSelected("call", ["idle"]);
  await expect(
    explorer.tree("call").getByRole("treeitem").filter({ hasText: "marked" }),
  ).toHaveText(/send.*888/);

  await press("?");
  await expect(page.getByRole("dialog", { name: "Keys" })).toContainText("Hot path");
});

test("only the rows in sight exist, and the last one can be reached", async ({
  explorer,
  page,
}) => {
  const count = 400_000;
  const calls = [{ name: "main", values: { time: Array.from({ length: count }, (_, at) => at) } }];
  await explorer.open({ ...sample(), calls, threads: [count] });
  await explorer.select("system", "cluster");
  await explorer.command("Expand: All");
  await page.keyboard.press("End");
  await expect(explorer.row("system", "Thread 399999")).toBeInViewport({ ratio: 0.9 });
  await expect(explorer.row("system", "Thread 399999")).toContainText("399,999.00");
  expect(await explorer.tree("system").getByRole("treeitem").count()).toBeLessThan(45);

  await explorer
    .tree("system")
    .evaluate((tree) => (tree.scrollTop = (tree.scrollHeight - tree.clientHeight) / 2));
  await expect(explorer.row("system", "Thread 200000")).toBeInViewport();
});

test("names can be shortened", async ({ explorer }) => {
  const names = [
    "void app::Grid<std::pair<int, int> >::relax(double, int)",
    "__solver_MOD_step",
    "!$omp parallel @a.c:4",
    "loop (n=3)",
  ];
  await explorer.open({ ...sample(), calls: names.map((name): CallPath => ({ name })) });
  for (const part of [
    "Return types",
    "Template arguments",
    "Arguments",
    "Namespaces and classes",
    "Fortran modules",
  ]) {
    await explorer.command(`Leave out of names: ${part}`);
  }
  await expect(explorer.tree("call").locator(".label")).toHaveText([
    "relax",
    "step",
    ...names.slice(2),
  ]);
});

test("a tree is saved as CSV and as an image, and rows are copied", async ({
  explorer,
  page,
  context,
}) => {
  const report = sample(1 / 1024);
  report.calls[1]!.name = '=HYPERLINK("x",1)';
  await explorer.open(report);
  expect(
    String(await explorer.download(() => explorer.command("Save as: CSV"))).split("\r\n"),
  ).toEqual([
    "Name,Depth,State,Absolute",
    "main,0,expanded,0.1083984375",
    "solve,1,collapsed,0.650390625",
    "send,1,leaf,0.8671875",
    `"'=HYPERLINK(""x"",1)",0,leaf,1.734375`,
    "",
  ]);
  const json = await explorer.download(() => explorer.command("Save as: JSON"));
  expect(JSON.parse(String(json))[2]).toEqual({
    Name: "send",
    Depth: 1,
    State: "leaf",
    Absolute: 0.8671875,
  });
  const image = await explorer.download(() => explorer.command("Save as: PNG"));
  expect([image.toString("latin1", 1, 4), image.readUInt32BE(20)]).toEqual(["PNG", 5 * 22]);

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await explorer.select("call", "solve", "Shift");
  await page.keyboard.press("Control+c");
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toBe("0.1083984375 main\n  0.650390625 solve\n");
});

test("keys typed ahead of a slow server act on the rows that were meant", async ({
  explorer,
  page,
}) => {
  await explorer.open();
  await page.route("**/ask*", (route) => setTimeout(() => route.fallback().catch(() => {}), 100));
  for (const key of ["2", "ArrowDown", "ArrowRight", "m"]) await page.keyboard.press(key);
  await explorer.expectRows("call", [
    "main 111.00",
    "solve 222.00",
    "send 444.00",
    ...start.slice(2),
  ]);
  await expect(explorer.row("call", "solve")).toContainText("marked");
});

test("hiding a loop's iterations merges what is below them", async ({ explorer }) => {
  const call = (name: string, time: number, children?: CallPath[]) => ({
    name,
    values: { time: [time, 0, 0] },
    children,
  });
  const iterations = [
    call("first", 10, [call("work", 100)]),
    call("second", 20, [call("work", 200)]),
  ];
  await explorer.open({ ...sample(), calls: [call("loop", 1, iterations)] });
  await explorer.command("Loop: Set as loop");
  await explorer.command("Loop: Hide iterations");
  await explorer.expectRows("call", ["loop 31.00", "work 300.00"]);
});
