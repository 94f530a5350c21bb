import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { closeDialog, menu } from "../core/overlays";
import { Button } from "../ui/controls";
import { Guard } from "./Guard";
import { Menu } from "./Menu";

export function Dialog(props: { title: string; body: ComponentChildren; width: number }) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = ref.current!;
    element.showModal();
    element.querySelector<HTMLElement>("input, textarea, select")?.focus();
    // Closing hands the focus back to where it was.
    return () => element.close();
  }, []);
  return (
    <dialog
      ref={ref}
      class="dialog"
      aria-label={props.title}
      style={{ "--width": `${props.width}px` }}
      onCancel={closeDialog}
    >
      <header class="inline">
        <h2 class="spacer">{props.title}</h2>
        <Button icon="close" title="Close" onClick={closeDialog} />
      </header>
      <Guard>{props.body}</Guard>
      {/* Nothing outside a modal dialog can be reached. */}
      {menu.value && <Menu {...menu.value} />}
    </dialog>
  );
}
