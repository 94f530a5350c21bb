import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { showMenu } from "../core/overlays";
import { Button } from "../ui/controls";
import { useSize } from "../ui/size";

interface TabStripProps {
  tabs: readonly { id: string; title: string }[];
  active?: string;
  onShow: (id: string) => void;
}

export function TabStrip({ tabs, active, onShow }: TabStripProps) {
  const ref = useRef<HTMLDivElement>(null);
  const { width } = useSize(ref);
  const [overflows, setOverflows] = useState(false);
  useLayoutEffect(() => {
    const strip = ref.current!;
    setOverflows(strip.scrollWidth > strip.clientWidth);
    const tab = strip.querySelector<HTMLElement>("[aria-selected=true]");
    if (tab) strip.scrollLeft = tab.offsetLeft + tab.offsetWidth + 24 - width;
  }, [width, active, tabs.length]);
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
