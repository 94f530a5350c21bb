export type Cell = string | number | null | undefined;

/** Hands a file to the browser's downloads. */
export function download(name: string, content: Blob | string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(typeof content === "string" ? new Blob([content]) : content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function csvCell(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  // A spreadsheet would run text that starts like a formula.
  const text = /^\s*[=+\-@]|^[\t\r]/.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The first row holds the titles, and numbers keep all their digits. */
export function downloadCsv(name: string, rows: readonly (readonly Cell[])[]): void {
  download(`${name}.csv`, rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join(""));
}

/** Saves the same as a list of records. */
export function downloadJson(
  name: string,
  [titles = [], ...rows]: readonly (readonly Cell[])[],
): void {
  const record = (row: readonly Cell[]) =>
    JSON.stringify(Object.fromEntries(titles.map((title, at) => [title, row[at] ?? null])));
  download(`${name}.json`, `[\n${rows.map(record).join(",\n")}\n]\n`);
}

export function downloadImage(name: string, canvas: HTMLCanvasElement): void {
  canvas.toBlob((image) => image && download(`${name}.png`, image));
}
