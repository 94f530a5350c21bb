import { act, Button, formatNumber, signal, updateTree, useLayoutEffect, useRef } from "../../api";
import type { Rows, Tree, View } from "../../api";

interface FindProps {
  tree: Tree;
  view: View;
  rows?: Pick<Rows, "matches" | "findError">;
}

/** The latest request to find; each one moves the focus into that tree's field. */
export const findRequest = signal<{ tree: Tree } | null>(null);

export const isFinding = (view: View, tree: Tree): boolean =>
  findRequest.value?.tree === tree || Boolean(view[tree]?.find);

export function FindBar({ tree, view, rows }: FindProps) {
  const input = useRef<HTMLInputElement>(null);
  const request = findRequest.value;
  useLayoutEffect(() => {
    if (request?.tree === tree) input.current!.select();
  }, [request, tree]);
  const close = () => {
    input
      .current!.closest("[role=tabpanel]")
      ?.querySelector<HTMLElement>("[role=tree], canvas")
      ?.focus();
    findRequest.value = null;
    updateTree(tree, { find: undefined });
  };
  const step = (back: boolean) => act(tree, { do: back ? "findPrevious" : "findNext" });
  const text = view[tree]?.find ?? "";
  return (
    <div class="toolbar find">
      <input
        ref={input}
        class="spacer"
        aria-label="Find"
        placeholder="Name or regular expression"
        spellcheck={false}
        value={text}
        onFocus={() => request?.tree === tree || (findRequest.value = { tree })}
        onInput={(event) => updateTree(tree, { find: event.currentTarget.value || undefined })}
        onKeyDown={(event) => {
          if (event.key === "Enter") void step(event.shiftKey);
          if (event.key === "Escape") close();
        }}
      />
      {rows?.findError && (
        <span class="danger" title={rows.findError}>
          Invalid
        </span>
      )}
      {text && rows && !rows.findError && (
        <span class="muted number">{formatNumber(rows.matches, { integer: true })} found</span>
      )}
      <Button icon="up" title="Previous match (Shift+F3)" onClick={() => step(true)} />
      <Button icon="down" title="Next match (F3)" onClick={() => step(false)} />
      <Button icon="close" title="Stop finding" onClick={close} />
    </div>
  );
}
