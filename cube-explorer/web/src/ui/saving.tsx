import { type Cell, downloadCsv, downloadJson } from "../core/files";
import { attempt } from "../core/notices";
import { showMenu } from "../core/overlays";
import { Button } from "./controls";

/** Offers to save something, in each format by its name. */
export function SaveButton({
  title,
  formats,
}: {
  title: string;
  formats: Record<string, () => unknown>;
}) {
  const entries = Object.entries(formats).map(([format, save]) => ({
    title: `Save as ${format}`,
    run: () => void attempt(save),
  }));
  return <Button icon="download" title={title} onClick={(event) => showMenu(event, entries)} />;
}

/** `cells` gives the titles, and then each row. */
export function SaveTableButton({ name, cells }: { name: string; cells: () => Cell[][] }) {
  const formats = {
    CSV: () => downloadCsv(name, cells()),
    JSON: () => downloadJson(name, cells()),
  };
  return <SaveButton title="Save the table" formats={formats} />;
}
