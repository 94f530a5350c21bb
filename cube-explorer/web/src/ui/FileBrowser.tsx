import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useAnswer } from "../core/ask";
import { closeDialog, showDialog } from "../core/overlays";
import type { FileEntry } from "../protocol";
import { Button, TextField, Toolbar } from "./controls";
import { Icon } from "./Icon";
import { Await, Empty } from "./states";
import { Table, type TableColumn } from "./Table";

function formatSize(bytes: number): string {
  const power = [1, 2, 3, 4].filter((exponent) => bytes >= 1000 ** exponent).length;
  return `${(bytes / 1000 ** power).toFixed(power && 1)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

const columns: TableColumn<FileEntry>[] = [
  {
    title: "Name",
    value: (entry) => entry.name,
    render: (entry) => (
      <span class="inline">
        <span class="inline muted">
          <Icon name={entry.isFolder ? "folder" : entry.isTrace ? "timeline" : "file"} />
        </span>
        {entry.name}
      </span>
    ),
  },
  {
    title: "Size",
    numeric: true,
    value: (entry) => (entry.isFolder ? null : entry.bytes),
    render: (entry) => !entry.isFolder && <span class="muted">{formatSize(entry.bytes)}</span>,
  },
];

export type Folder = Pick<FileEntry, "name" | "path">;

interface FileBrowserProps {
  onPick: (path: string) => void;
  /** Traces are listed only if this is given. */
  onPickTrace?: (path: string) => void;
  /** Holds the folders that lead to the one in sight, if they should outlive the component. */
  place?: { value: Folder[] };
  /** Buttons for the toolbar. It gets the entries that are listed. */
  actions?: (entries: FileEntry[]) => ComponentChildren;
}

/** Walks the folders that are served, and hands over the path of the report that is picked. */
export function FileBrowser({ onPick, onPickTrace, place, actions }: FileBrowserProps) {
  const ownPlace = useSignal<Folder[]>([]);
  const holder = place ?? ownPlace;
  const trail = holder.value;
  const [filter, setFilter] = useState("");
  const listing = useAnswer("files", { folder: trail.at(-1)?.path });
  const outside = listing.value?.linksOutside ?? [];
  const go = (to: Folder[]) => {
    holder.value = to.map(({ name, path }) => ({ name, path }));
    setFilter("");
  };
  const pick = (entry: FileEntry) =>
    entry.isFolder ? go([...trail, entry]) : (entry.isTrace ? onPickTrace : onPick)?.(entry.path);
  const isListed = ({ name, isTrace }: FileEntry) =>
    (!isTrace || onPickTrace) && name.toLowerCase().includes(filter.toLowerCase());
  return (
    <div class="fill">
      <Toolbar>
        <Button kind="quiet" icon="folder" onClick={() => go([])}>
          All reports
        </Button>
        {trail.map((folder, at) => (
          <Button
            key={folder.path}
            kind="quiet"
            icon="right"
            onClick={() => go(trail.slice(0, at + 1))}
          >
            {folder.name}
          </Button>
        ))}
        <span class="spacer" />
        {actions?.(listing.loading ? [] : (listing.value?.entries.filter(isListed) ?? []))}
        <TextField
          label="Filter"
          hideLabel
          placeholder="Filter"
          value={filter}
          onChange={setFilter}
        />
      </Toolbar>
      <Await value={listing}>
        {({ entries }) => {
          const rows = entries.filter(isListed);
          if (rows.length > 0)
            return <Table name="Reports" columns={columns} rows={rows} onSelect={pick} />;
          return (
            <Empty title="No reports here">
              {filter
                ? "No name matches the filter."
                : "This folder holds no .cubex or .cube file."}
            </Empty>
          );
        }}
      </Await>
      {outside.length > 0 && (
        <p class="muted padded" role="note">
          Not listed, since they link to places that are not served: {outside.join(", ")}. Name them
          to cube view to open them.
        </p>
      )}
    </div>
  );
}

/** Lets the user pick a report in a dialog. */
export function pickReport(title: string, onPick: (path: string) => void): void {
  const pick = (path: string) => {
    closeDialog();
    onPick(path);
  };
  showDialog(
    title,
    <div class="fill picker">
      <FileBrowser onPick={pick} />
    </div>,
    620,
  );
}
