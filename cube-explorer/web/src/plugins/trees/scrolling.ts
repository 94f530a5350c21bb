import { useSize, useState } from "../../api";
import type { RefObject } from "preact";

/** The token --row. */
export const rowHeight = 22;
/** Browsers cap an element's height, so beyond this a pixel of scrolling stands for several. */
const tallest = 8_000_000;

/** Maps the scrollbar of an element with a one-row header to a list of any length. */
export function useScrolling(ref: RefObject<HTMLElement | null>, total: number) {
  const size = useSize(ref);
  const [scrollTop, setScrollTop] = useState(0);
  const height = Math.max(0, size.height - rowHeight);
  const travel = Math.max(0, total * rowHeight - height);
  const scrollable = Math.min(travel, tallest);
  const scale = scrollable > 0 ? travel / scrollable : 1;
  return {
    width: size.width,
    height,
    scrollable,
    /** The pixels of the list that are above the top edge. */
    offset: Math.min(scrollTop, scrollable) * scale,
    onScroll: () => setScrollTop(ref.current!.scrollTop),
    onWheel(event: WheelEvent) {
      if (scale === 1 || event.ctrlKey) return;
      event.preventDefault();
      const step = Math.sign(event.deltaY) * Math.ceil(Math.abs(event.deltaY) / scale);
      ref.current!.scrollBy(event.deltaX, step);
    },
    reveal(position: number) {
      const element = ref.current!;
      const [top, offset] = [position * rowHeight, element.scrollTop * scale];
      const below = top + rowHeight - height;
      if (top < offset - height || below > offset + height) {
        element.scrollTop = (top - height / 2) / scale;
      } else if (top < offset) element.scrollTop = Math.floor(top / scale);
      else if (below > offset) element.scrollTop = Math.ceil(below / scale);
      setScrollTop(element.scrollTop);
    },
  };
}
