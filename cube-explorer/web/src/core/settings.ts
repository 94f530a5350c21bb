import { effect, signal, type Signal } from "@preact/signals";

const settings = new Map<string, Signal<unknown>>();

function read(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

function write(key: string, value: unknown): void {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch (error) {
    console.warn(`The setting ${key} lasts only until the page is closed:`, error);
  }
}

/** A value that the browser keeps between visits. The same name gives the same signal. */
export function setting<T>(name: string, initial: T): Signal<T> {
  const key = `cube.1.${name}`;
  if (!settings.has(key)) {
    const value = signal(read(key) ?? initial);
    let saved = value.peek();
    effect(() => {
      if (value.value !== saved) write(key, (saved = value.value));
    });
    settings.set(key, value);
  }
  return settings.get(key) as Signal<T>;
}
