import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { showMenu } from "../core/overlays";
import { Button } from "../ui/controls";
import { useSize } from "../ui/size";

interface TabStripProps {
  tabs: readonly { id: string; title: string }[];
  active?: string;
  onShow: (id: string) => void;
}

/** The width over which tabs fade out, less their padding. */
const fade = 16;

export function TabStrip({ tabs, active, onShow }: TabStripProps) {
  const ref = useRef<HTMLDivElement>(null);
  const { width } = useSize(ref);
  const [overflows, setOverflows] = useState(false);
  useLayoutEffect(() => {
    const strip = ref.current!;
    const buttons = [...strip.querySelectorAll("button")];
    const endOf = (tab?: HTMLElement) => (tab ? tab.offsetLeft + tab.offsetWidth : 0);
    setOverflows(endOf(buttons.at(-1)) > strip.clientWidth);
    // The first tab stays, the next one in sight is whole, and the active one ends before the fade.
    const [pinned, ...others] = buttons;
    const tab = others.find((button) => button.ariaSelected === "true");
    const least = overflows ? endOf(tab) + fade - width : 0;
    const scrollTo = (next: HTMLElement) => next.offsetLeft - pinned!.offsetWidth;
    const next = others.find((other) => scrollTo(other) >= least || other === tab);
    strip.scrollLeft = next ? scrollTo(next) : 0;
  }, [width, active, tabs.length, overflows]);
  const entries = tabs.map(({ id, title }) => ({
    title,
    checked: id === active,
    run: () => onShow(id),
  }));

  return (
    <>
      <div ref={ref} class="tabs" role="tablist" data-overflows={overflows}>
        {tabs.map(({ id, title }) => (
          <button
            key={id}
            type="button"
            role="tab"
            aria-selected={id === active}
            onClick={() => onShow(id)}
          >
            {title}
          </button>
        ))}
      </div>
      {overflows && (
        <Button icon="down" title="All tabs" onClick={(event) => showMenu(event, entries)} />
      )}
    </>
  );
}
