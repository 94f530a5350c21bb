import { useEffect, useState } from "preact/hooks";

/** While a new value is on its way, `value` is still the one before, so that views do not flash. */
export interface Pending<T> {
  value?: T;
  error?: string;
  loading: boolean;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The message, and the file and line of the user's plugin that it came from, if any. */
export function withPlace(error: unknown): string {
  const stack = error instanceof Error ? error.stack : undefined;
  const place = /\/plugins\/\d+\/([^/:]+:\d+)/.exec(stack ?? "")?.[1];
  return messageOf(error) + (place ? ` (${place})` : "");
}

/** Runs `load` whenever `key` changes, and cancels the run before. A null key loads nothing. */
export function usePending<T>(
  key: string | null,
  load: (signal: AbortSignal) => Promise<T>,
): Pending<T> {
  const [done, setDone] = useState<{ key?: string; value?: T; error?: string }>({});
  useEffect(() => {
    if (key === null) return;
    const controller = new AbortController();
    const finish = (result: typeof done) => controller.signal.aborted || setDone(result);
    load(controller.signal).then(
      (value) => finish({ key, value }),
      (error) => finish({ key, error: messageOf(error) }),
    );
    return () => controller.abort();
    // oxlint-disable-next-line react/exhaustive-deps -- the key stands for all that `load` reads
  }, [key]);
  if (key === null) return { loading: false };
  const loading = done.key !== key;
  return { value: done.value, error: loading ? undefined : done.error, loading };
}
