import { effect, signal, type Signal } from "@preact/signals";
import { ask } from "./ask";
import { attempt } from "./notices";

interface Setting {
  value: Signal<unknown>;
  /** The value that is stored, or on its way. */
  saved: unknown;
}

const settings = new Map<string, Setting>();
/** What the server has. It is null where only the browser keeps settings. */
let onServer: Record<string, unknown> | null = null;
const unsent = new Set<string>();
let sending: Promise<unknown> = Promise.resolve();

const keyOf = (name: string) => `cube.1.${name}`;

function fromBrowser(name: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(keyOf(name)) ?? "null");
  } catch {
    return null;
  }
}

function toBrowser(name: string, value: unknown): void {
  try {
    localStorage.setItem(keyOf(name), JSON.stringify(value));
  } catch (error) {
    console.warn(`The browser does not keep the setting ${name}:`, error);
  }
}

/** One question at a time, so that a dragged divider sends its latest place and not every one. */
function toServer(name: string): void {
  if (unsent.has(name)) return;
  unsent.add(name);
  sending = sending.then(() => {
    unsent.delete(name);
    return attempt(() => ask("setPreference", { name, value: settings.get(name)!.saved }));
  });
}

/** A value that is kept for the user between visits. The same name gives the same signal. */
export function setting<T>(name: string, initial: T): Signal<T> {
  if (!settings.has(name)) {
    const saved = onServer?.[name] ?? fromBrowser(name) ?? initial;
    const made: Setting = { value: signal(saved), saved };
    settings.set(name, made);
    effect(() => {
      if (made.value.value === made.saved) return;
      made.saved = made.value.value;
      toBrowser(name, made.saved);
      if (onServer) toServer(name);
    });
  }
  return settings.get(name)!.value as Signal<T>;
}

/** Takes up what other windows have set. Call it before you add to a list that they may have changed. */
export async function refreshSettings(): Promise<void> {
  await sending;
  const before = new Map([...settings].map(([name, { saved }]) => [name, saved]));
  onServer = (await ask("preferences", {})).values;
  for (const [name, known] of settings) {
    const stored = onServer?.[name] ?? fromBrowser(name);
    const isNewer = known.saved === before.get(name) && stored !== null;
    if (isNewer && JSON.stringify(stored) !== JSON.stringify(known.saved))
      known.value.value = known.saved = stored;
  }
}
