import { Fragment } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { menu, type MenuEntry } from "../core/overlays";
import { Icon } from "../ui/Icon";

export function Keys({ keys }: { keys?: string }) {
  const shifted = keys?.replace(/^[A-Z]$/, "Shift+$&");
  return shifted ? (
    <kbd>{shifted.replace(/\b[a-z]$/, (letter) => letter.toUpperCase())}</kbd>
  ) : null;
}

export function EntryContent({ entry }: { entry: MenuEntry }) {
  return (
    <>
      <span class="check">{entry.checked && <Icon name="check" />}</span>
      <span class="clip">{entry.title}</span>
      <span class="spacer" />
      <Keys keys={entry.keys} />
      {entry.entries && <Icon name="right" />}
    </>
  );
}

interface ListProps {
  x: number;
  y: number;
  entries: MenuEntry[];
  /** Where a submenu's right edge goes if there is no room at `x`. */
  flipX?: number;
  onBack: () => void;
  onDone: () => void;
}

function List({ x, y, entries, flipX, onBack, onDone }: ListProps) {
  const ref = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState<{ entry: MenuEntry; item: HTMLElement } | null>(null);
  useLayoutEffect(() => {
    const list = ref.current!;
    const { width, height } = list.getBoundingClientRect();
    const left = x + width < innerWidth ? x : (flipX ?? innerWidth - 8) - width;
    list.style.left = `${Math.max(0, left)}px`;
    list.style.top = `${Math.max(8, Math.min(y, innerHeight - height - 8))}px`;
    list.querySelector("button")?.focus();
  }, [x, y, flipX]);

  const choose = (entry: MenuEntry, item: HTMLElement) => {
    if (entry.entries) return setOpen({ entry, item });
    onDone();
    entry.run?.();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const items = [...ref.current!.querySelectorAll("button")];
    const at = items.indexOf(event.target as HTMLButtonElement);
    if (event.key === "ArrowDown") items[(at + 1) % items.length]?.focus();
    else if (event.key === "ArrowUp") items.at(at - 1)?.focus();
    else if (event.key === "ArrowRight" && entries[at]?.entries) items[at]!.click();
    else if (event.key === "ArrowLeft" || event.key === "Escape") onBack();
    else if (event.key === "Tab") onDone();
    else return;
    event.preventDefault();
  };
  const box = open?.item.getBoundingClientRect();

  return (
    <>
      <div ref={ref} class="menu" role="menu" onKeyDown={onKeyDown}>
        {entries.map((entry, at) => (
          <Fragment key={at}>
            {at > 0 && entry.group !== entries[at - 1]!.group && <hr />}
            <button
              type="button"
              class="entry"
              role="menuitem"
              aria-label={entry.title}
              aria-expanded={entry.entries && open?.entry === entry}
              onClick={(event) => choose(entry, event.currentTarget)}
              onPointerMove={({ currentTarget: item }) => {
                if (open?.entry === entry) return;
                item.focus();
                setOpen(entry.entries ? { entry, item } : null);
              }}
            >
              <EntryContent entry={entry} />
            </button>
          </Fragment>
        ))}
      </div>
      {open && box && (
        <List
          key={open.entry.title}
          x={box.right + 2}
          y={box.top - 5}
          flipX={box.left - 2}
          entries={open.entry.entries!}
          onDone={onDone}
          onBack={() => {
            open.item.focus();
            setOpen(null);
          }}
        />
      )}
    </>
  );
}

export function Menu(props: { x: number; y: number; entries: MenuEntry[] }) {
  const [opener] = useState(document.activeElement as HTMLElement | null);
  const close = () => {
    opener?.focus();
    menu.value = null;
  };
  return (
    <div onContextMenu={(event) => event.preventDefault()}>
      <div class="backdrop" onPointerDown={close} />
      <List {...props} onBack={close} onDone={close} />
    </div>
  );
}
