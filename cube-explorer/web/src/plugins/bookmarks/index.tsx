import { ask, attempt, Await, Button, Checkbox, closeDialog, Empty, Form } from "../../api";
import { notify, showDialog, state, Table, TextField, usePending, useState } from "../../api";
import { fitted, home, pinned, served, showState, upgradeState } from "../../api";
import type { CommandContext, PageState, Plugin, ReportHandle, TableColumn } from "../../api";

interface Bookmark {
  name: string;
  description: string;
  /** The report opens in this state. */
  isStart: boolean;
  state: PageState;
  /** Set on one that came from an older file, whose state is upgraded when it is shown. */
  version?: 1;
}

const version = 2;

async function load(path: string): Promise<Bookmark[]> {
  const saved = (await ask("loadState", { path })).state as {
    version?: number;
    bookmarks: Bookmark[];
  } | null;
  if (saved === null) return [];
  if (saved.version === 1) return saved.bookmarks.map((old) => ({ ...old, version: 1 }));
  if (saved.version !== version)
    throw new Error(`The bookmarks of ${path} are from another version of cube.`);
  return saved.bookmarks;
}

/** Reads the file anew first, since another window may have added to it. */
async function edit(path: string, change: (bookmarks: Bookmark[]) => Bookmark[]): Promise<void> {
  await ask("saveState", { path, state: { version, bookmarks: change(await load(path)) } });
}

/** The report's path depends on where the program was started, so the saved one is replaced. */
async function stateOf(bookmark: Bookmark, path: string): Promise<PageState> {
  const { view } = bookmark.state;
  const page = { ...bookmark.state, view: { ...view, report: { ...view?.report, paths: [path] } } };
  // Without a server, only the traces that were handed over are there.
  const { trace } = (page.shared?.timeline ?? {}) as { trace?: string };
  const isMissing = trace && !served.peek().entries.some(({ path }) => path === trace);
  if (home.peek() !== "server" && isMissing) page.shared = { ...page.shared, timeline: undefined };
  return fitted(bookmark.version === 1 ? await upgradeState(page) : page);
}

function NewBookmark({ path }: { path: string }) {
  const [name, setName] = useState("");
  const [description, setDescription] = useState("");
  const [isStart, setIsStart] = useState(false);
  const save = async () => {
    const added = { name: name.trim(), description, isStart, state: await pinned(state.peek()) };
    await edit(path, (bookmarks) => {
      if (bookmarks.some((other) => other.name === added.name))
        throw new Error(`There already is a bookmark “${added.name}”.`);
      return [
        ...bookmarks.map((other) => ({ ...other, isStart: other.isStart && !isStart })),
        added,
      ];
    });
    notify("The bookmark is saved beside the report.");
  };
  return (
    <Form submit="Save" disabled={!name.trim()} onSubmit={save}>
      <div class="form">
        <TextField label="Name" value={name} onChange={setName} />
        <TextField label="Description" value={description} onChange={setDescription} />
        <span />
        <Checkbox label="Open the report in this view" value={isStart} onChange={setIsStart} />
      </div>
    </Form>
  );
}

function Bookmarks({ path }: { path: string }) {
  const [removals, setRemovals] = useState(0);
  const bookmarks = usePending(`${removals}`, () => load(path));
  const remove = async (event: MouseEvent, name: string) => {
    event.stopPropagation();
    if (!confirm(`Remove the bookmark “${name}”?`)) return;
    await attempt(() => edit(path, (all) => all.filter((other) => other.name !== name)));
    setRemovals((count) => count + 1);
  };
  const columns: TableColumn<Bookmark>[] = [
    {
      title: "Name",
      value: ({ name }) => name,
      render: ({ name, isStart }) => (
        <>
          {name}
          {isStart && <span class="badge">on opening</span>}
        </>
      ),
    },
    { title: "Description", value: ({ description }) => description },
    {
      title: "",
      numeric: true,
      value: () => "",
      render: ({ name }) => (
        <Button icon="close" title={`Remove ${name}`} onClick={(event) => remove(event, name)} />
      ),
    },
  ];
  const go = (bookmark: Bookmark) => {
    closeDialog();
    void attempt(async () => showState(await stateOf(bookmark, path)));
  };
  return (
    <Await value={bookmarks}>
      {(rows) =>
        rows.length > 0 ? (
          <Table name="Bookmarks" columns={columns} rows={rows} onSelect={go} />
        ) : (
          <Empty title="No bookmarks">
            Report › Add a bookmark keeps the view as it is: selections, marks, tabs and cuts.
          </Empty>
        )
      }
    </Await>
  );
}

async function restoreStart({ paths: [path], operation }: ReportHandle): Promise<void> {
  if (operation || path === undefined) return;
  const fresh = state.peek();
  const start = (await load(path)).find((bookmark) => bookmark.isStart);
  const page = start && (await stateOf(start, path));
  if (page && state.peek() === fresh) showState(page);
}

export default {
  name: "Bookmarks",
  help: "Saves named views beside the report, and can open it in one of them.",
  setup(cube) {
    const when = ({ view }: CommandContext) => !view.report.operation;
    const pathOf = ({ view }: CommandContext) => view.report.paths[0]!;
    cube.onOpen((report) => attempt(() => restoreStart(report)));
    cube.addCommand(
      {
        menu: "report",
        order: 30,
        title: "Add a bookmark…",
        keys: "B",
        when: (context) => when(context) && cube.served.value.canWrite,
        run: (context) => showDialog("Add a bookmark", <NewBookmark path={pathOf(context)} />),
      },
      {
        menu: "report",
        order: 30,
        title: "Bookmarks…",
        keys: "b",
        when,
        run: (context) => showDialog("Bookmarks", <Bookmarks path={pathOf(context)} />, 620),
      },
    );
  },
} satisfies Plugin;
