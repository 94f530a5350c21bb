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

/** Numbers keep all their digits. */
export function downloadCsv(name: string, rows: readonly (readonly Cell[])[]): void {
  download(`${name}.csv`, rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join(""));
}

export function downloadImage(name: string, canvas: HTMLCanvasElement): void {
  canvas.toBlob((image) => image && download(`${name}.png`, image));
}
