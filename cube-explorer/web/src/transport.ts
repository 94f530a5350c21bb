import type { Fault, Question } from "./protocol";

export interface AskOptions {
  /** Aborting it drops the answer. */
  signal?: AbortSignal;
  /** Names the asker, whose earlier question Rust may then stop working on. */
  channel?: string;
}

export type AnyReply = { ok: unknown } | { error: Fault };

/** The page's only way to Rust. A transport rejects only if it cannot deliver. */
export interface Transport {
  send(question: Question, options: AskOptions): Promise<AnyReply>;
}

/** Talks to `cube view`, which also served the page. */
export function httpTransport(): Transport {
  const browserTab = Math.random().toString(36).slice(2);
  let serial = 0;
  return {
    async send(question, { signal, channel }) {
      const url = channel ? `ask?channel=${browserTab}-${channel}&serial=${++serial}` : "ask";
      const headers = { "content-type": "application/json" };
      const request = { method: "POST", headers, body: JSON.stringify(question), signal };
      const response = await fetch(url, request).catch((cause) => {
        throw new Error("The server does not answer. Is cube view still running?", { cause });
      });
      if (response.headers.get("content-type")?.includes("json")) return response.json();
      throw new Error(`The server refused (${response.status}): ${await response.text()}`);
    },
  };
}

/**
 * For a Rust that cannot be interrupted. Questions wait here, where one that is no longer wanted
 * can still be dropped.
 */
export function oneAtATime(answer: (question: string) => Promise<string>): Transport {
  let queue: Promise<unknown> = Promise.resolve();
  return {
    send(question, { signal }) {
      const reply = queue.then(async () => {
        signal?.throwIfAborted();
        return JSON.parse(await answer(JSON.stringify(question)));
      });
      queue = reply.catch(() => {});
      return reply;
    },
  };
}
