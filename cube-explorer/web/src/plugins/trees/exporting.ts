import { ask, downloadCsv, downloadJson, notify, saveImage } from "../../api";
import type { Cell, Command, CommandContext, ImageFormat, Rows, Surface, Tree } from "../../api";
import { columnKinds, columnsOf, formatCells } from "./columns";
import { modeNames, rowColor, rowLabel } from "./look";
import { rowHeight } from "./scrolling";

/** The rows that each tree has on screen. */
export const inSight = new Map<Tree, { first: number; count: number }>();

async function* pages({ view, tree }: CommandContext): AsyncGenerator<Rows> {
  const columns = columnsOf(view, tree);
  for (let first = 0, total = 1; first < total;) {
    const page = await ask("rows", { view, tree, first, count: 2000, columns });
    yield page;
    [first, total] = [first + page.rows.length, page.total];
  }
}

async function saveTable(context: CommandContext, download: typeof downloadCsv): Promise<void> {
  const { view, tree } = context;
  const titles = columnsOf(view, tree).map((column) => columnKinds[column].help);
  const table: Cell[][] = [];
  for await (const { rows, mode, first } of pages(context)) {
    if (first === 0) table.push(["Name", "Depth", "State", modeNames[mode], ...titles]);
    table.push(...rows.map((row) => [row.label, row.depth, row.state, row.value, ...row.columns]));
  }
  download(`${tree}-tree`, table);
}

async function copySelection(context: CommandContext): Promise<void> {
  const lines: string[] = [];
  for await (const { rows, selected } of pages(context)) {
    for (const row of rows.filter((candidate) => candidate.selected)) {
      lines.push(`${"  ".repeat(row.depth)}${row.value ?? "-"} ${row.label}\n`);
    }
    if (lines.length >= selected.length) break;
  }
  await navigator.clipboard.writeText(lines.join(""));
  notify(lines.length === 1 ? "Copied 1 row." : `Copied ${lines.length} rows.`);
}

async function savePicture({ view, tree }: CommandContext, format: ImageFormat): Promise<void> {
  const columns = columnsOf(view, tree);
  const range = inSight.get(tree) ?? { first: 0, count: 40 };
  const page = await ask("rows", { view, tree, ...range, columns });
  const [nameWidth, cellWidth] = [520, 110];
  const width = nameWidth + cellWidth * (columns.length + 1) + 10;
  const shallowest = Math.min(...page.rows.map((row) => row.depth));
  const draw = (context: CanvasRenderingContext2D, { token }: Surface) => {
    const line = (at: number, x: number, name: string, cells: string[]) => {
      const y = (at + 0.5) * rowHeight;
      context.fillStyle = token(at === 0 ? "text-muted" : "text");
      context.textAlign = "left";
      let text = name.slice(0, 200);
      while (text.length > 1 && x + context.measureText(text).width > nameWidth)
        text = `${text.slice(0, -2)}…`;
      context.fillText(text, x, y);
      context.textAlign = "right";
      cells.forEach((cell, column) =>
        context.fillText(cell, nameWidth + cellWidth * (column + 1), y),
      );
    };
    context.font = `${token("size")} ${token("font")}`;
    const unit = tree === "metric" ? "" : page.scale.unit;
    line(0, 10, modeNames[page.mode], [
      unit,
      ...columns.map((column) => columnKinds[column].title),
    ]);
    page.rows.forEach((row, at) => {
      const [x, top] = [10 + Math.min(14 * (row.depth - shallowest), 320), (at + 1) * rowHeight];
      context.fillStyle = token(row.selected ? "bg-selected" : "bg");
      context.fillRect(0, top, width, rowHeight);
      context.fillStyle = rowColor(row, page, tree);
      context.fillRect(x, top + 5, 11, 11);
      const state = { leaf: "", collapsed: "▸ ", expanded: "▾ " }[row.state];
      const name = `${state}${rowLabel(row, tree)}${row.unit && ` (${row.unit})`}`;
      line(at + 1, x + 17, name, formatCells(row, page, tree, columns));
    });
  };
  saveImage(`${tree}-tree`, { width, height: (page.rows.length + 1) * rowHeight }, draw, format);
}

const save = { menu: "tree", order: 80 } as const;
const saveAs = { ...save, submenu: "Save as" };

export const exportCommands: Command[] = [
  { ...save, title: "Copy the selected rows", keys: "Ctrl+c", run: copySelection },
  { ...saveAs, title: "CSV", run: (context) => saveTable(context, downloadCsv) },
  { ...saveAs, title: "JSON", run: (context) => saveTable(context, downloadJson) },
  { ...saveAs, title: "PNG", run: (context) => savePicture(context, "png") },
  { ...saveAs, title: "SVG", run: (context) => savePicture(context, "svg") },
];
