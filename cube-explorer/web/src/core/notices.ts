import { signal } from "@preact/signals";
import { messageOf } from "./pending";

export const notice = signal<{ text: string; kind: "info" | "error" } | null>(null);
let timer: ReturnType<typeof setTimeout> | undefined;

/** Shows a line of text for a few seconds. */
export function notify(text: string, kind: "info" | "error" = "info"): void {
  notice.value = { text, kind };
  clearTimeout(timer);
  timer = setTimeout(() => (notice.value = null), kind === "error" ? 12_000 : 4000);
}

/** Runs a job, and tells the user if it fails. Resolves to whether it succeeded. */
export async function attempt(job: () => unknown): Promise<boolean> {
  try {
    await job();
    return true;
  } catch (error) {
    notify(messageOf(error), "error");
    return false;
  }
}
