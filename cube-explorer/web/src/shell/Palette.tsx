import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { allCommands, offers } from "../core/commands";
import { closeDialog, showDialog } from "../core/overlays";
import type { Command } from "../core/registry";
import { EntryContent, Keys } from "./Menu";

const fullTitle = ({ submenu, title }: Command) => (submenu ? `${submenu}: ${title}` : title);

function Palette() {
  const [query, setQuery] = useState("");
  const [at, setAt] = useState(0);
  const list = useRef<HTMLDivElement>(null);
  const wanted = query.toLowerCase().trim();
  const rank = (title: string) =>
    title.toLowerCase().startsWith(wanted) && wanted ? title.length : 999;
  const found = offers()
    .map((offer) => ({ ...offer, title: fullTitle(offer.command) }))
    .filter(({ title }) => wanted.split(" ").every((word) => title.toLowerCase().includes(word)))
    .sort((a, b) => rank(a.title) - rank(b.title));
  useLayoutEffect(
    () => void list.current!.children[at]?.scrollIntoView({ block: "nearest" }),
    [at],
  );

  const run = (index: number) => {
    if (!found[index]) return;
    closeDialog();
    // The dialog first hands the focus back, since the command may move it.
    setTimeout(found[index].run);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "ArrowDown") setAt(Math.min(at + 1, found.length - 1));
    else if (event.key === "ArrowUp") setAt(Math.max(at - 1, 0));
    else if (event.key === "Enter") run(at);
    else return;
    event.preventDefault();
  };
  return (
    <div class="fill palette">
      <input
        aria-label="Command"
        placeholder="Type a command"
        value={query}
        onKeyDown={onKeyDown}
        onInput={(event) => {
          setQuery(event.currentTarget.value);
          setAt(0);
        }}
      />
      <div ref={list} class="scroll" role="listbox">
        {found.map((offer, index) => (
          <div
            key={index}
            class="entry"
            role="option"
            aria-selected={index === at}
            onPointerMove={() => setAt(index)}
            onClick={() => run(index)}
          >
            <EntryContent entry={offer} />
          </div>
        ))}
        {found.length === 0 && <p class="muted padded">No such command for this pane.</p>}
      </div>
    </div>
  );
}

export function showPalette(): void {
  showDialog("Commands", <Palette />, 520);
}

const treeKeys = [
  ["↑ ↓", "Move the selection"],
  ["Shift+↑ ↓", "Extend the selection"],
  ["→ ←", "Expand or go down; collapse or go up"],
  ["Space", "Expand or collapse"],
  ["Home End", "First or last row"],
  ["Shift+F10", "Menu of the row"],
];

export function showKeys(): void {
  const bound = allCommands().flatMap((command) =>
    command.keys ? [[command.keys, fullTitle(command)]] : [],
  );
  const rows = [...treeKeys, ...bound].map(([keys, title], at) => (
    <div key={at} class="inline">
      <span class="spacer">{title}</span>
      <Keys keys={keys} />
    </div>
  ));
  showDialog(
    "Keys",
    <div class="scroll padded">
      <div class="key-list">{rows}</div>
    </div>,
    720,
  );
}
