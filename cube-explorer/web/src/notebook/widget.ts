/**
 * The module that anywidget loads. The explorer runs in a frame, so that several can share a
 * notebook, and its keys and styles meet none of the notebook's.
 */

interface Model {
  get(name: "_page" | "_state"): string;
  get(name: "height"): number;
  set(name: "_state", value: string): void;
  save_changes(): void;
  send(message: { id: string; question: string }): void;
  on(event: string, listener: (message: { id: string; reply: string }) => void): void;
  off(event: string, listener: (message: { id: string; reply: string }) => void): void;
}

/** The frame's way to the kernel. Only text crosses, since each side has its own classes. */
export interface Notebook {
  ask(question: string): Promise<string>;
  state(): string;
  setState(state: string): void;
  onState?: () => void;
}

export type NotebookFrame = HTMLIFrameElement & { notebook?: Notebook };

const lostKernel =
  "The kernel that made this explorer has stopped or restarted. Run its cell again.";

function render({ model, el }: { model: Model; el: HTMLElement }): () => void {
  const waiting = new Map<string, (reply: string) => void>();
  const notebook: Notebook = {
    ask: (question) =>
      new Promise((resolve, reject) => {
        // Every view of the widget gets every reply.
        const id = Math.random().toString(36);
        waiting.set(id, resolve);
        try {
          model.send({ id, question });
        } catch (cause) {
          reject(new Error(lostKernel, { cause }));
        }
      }),
    state: () => model.get("_state"),
    setState(state) {
      model.set("_state", state);
      try {
        model.save_changes();
      } catch {
        // The next question tells the user that the kernel is gone.
      }
    },
  };
  const frame: NotebookFrame = Object.assign(document.createElement("iframe"), { notebook });
  const resize = () => void (frame.style.height = `${model.get("height")}px`);
  const listeners = Object.entries({
    "msg:custom": ({ id, reply }: { id: string; reply: string }) => {
      waiting.get(id)?.(reply);
      waiting.delete(id);
    },
    "change:_state": () => notebook.onState?.(),
    "change:height": resize,
  });
  for (const [event, listener] of listeners) model.on(event, listener);

  frame.title = "Cube explorer";
  frame.style.cssText =
    "display: block; box-sizing: border-box; width: 100%; border: 1px solid #8884";
  // The frame takes this for the system's preference.
  frame.style.colorScheme = document.body.dataset.jpThemeLight === "false" ? "dark" : "light";
  frame.srcdoc = model.get("_page");
  resize();
  el.append(frame);
  return () => listeners.forEach(([event, listener]) => model.off(event, listener));
}

export default { render };
