import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import type { Answer, Ask, Protocol, Question } from "../protocol";
import type { AskOptions, Transport } from "../transport";
import { type Pending, usePending } from "./pending";

type Fields<A extends Ask> = Protocol[A]["question"];

let transport: Transport;
let askers = 0;

/** The number of questions that are not answered yet. */
export const unanswered = signal(0);

/** Why the open report must be opened anew. Each new object is a new occasion. */
export const fileChange = signal<{ message: string } | null>(null);

export function connect(to: Transport): void {
  transport = to;
}

/** Asks Rust a question of protocol.ts. A fault becomes an `Error` with its message. */
export async function ask<A extends Ask>(
  name: A,
  fields: Fields<A>,
  options: AskOptions = {},
): Promise<Answer<A>> {
  unanswered.value = unanswered.peek() + 1;
  try {
    const reply = await transport.send({ ask: name, ...fields } as Question, options);
    if ("ok" in reply) return reply.ok as Answer<A>;
    if (reply.error.kind === "changed") fileChange.value = reply.error;
    throw new Error(reply.error.message);
  } finally {
    unanswered.value = unanswered.peek() - 1;
  }
}

/** Asks again whenever the fields change, and cancels the question before. Null asks nothing. */
export function useAnswer<A extends Ask>(name: A, fields: Fields<A> | null): Pending<Answer<A>> {
  const [channel] = useState(() => `${++askers}`);
  return usePending(fields && JSON.stringify([name, fields]), (signal) =>
    ask(name, fields!, { signal, channel }),
  );
}
