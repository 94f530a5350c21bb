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
    if ("error" in reply) throw new Error(reply.error.message);
    return reply.ok as Answer<A>;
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
