import type { Link, Value } from "../../api";
import type { Span } from "../plotting/levels";

const weight = (value: Value) => Math.abs(value ?? 0);

/** Gives each link, in pre-order, its share of the link before it on its chain. */
export function spansOf(links: readonly Link[], whole: Value): Span[] {
  const root = { weight: weight(whole), children: 0, start: 0, width: 1 };
  const chain = [root];
  const nodes = links.map(({ depth, value }) => {
    const [node, parent] = [{ ...root, weight: weight(value), children: 0 }, chain[depth]!];
    chain[depth + 1] = node;
    parent.children += node.weight;
    return { node, parent, depth };
  });
  return nodes.map(({ node, parent, depth }) => {
    // Differences and maxima need not add up to their parent, yet must fit beside it.
    node.width =
      node.weight && (parent.width * node.weight) / Math.max(parent.weight, parent.children);
    const { start } = parent;
    // From here on, `start` is where the node's next child begins.
    node.start = start;
    parent.start += node.width;
    return { depth, start, width: node.width };
  });
}
