/**
 * The questions that the page asks and the answers that Rust gives. `protocol/generated.ts` has
 * their types, and `cube-explorer/src/protocol/question.rs` says what each question does.
 *
 * A question is `{ ask: NAME, ...fields }`; the reply is `{ ok: answer }` or `{ error: Fault }`.
 * Rust remembers nothing but caches: each question carries the `View` that it is about, so the
 * page can keep that one value in the URL. All tree logic and all numbers are Rust's; the page
 * formats and colours them. Every string from a report is untrusted text.
 *
 * Over HTTP the page is served at `/TOKEN/` and posts each question to the relative URL `ask`.
 * Posting to `ask?channel=NAME` cancels the unanswered question of the same name, which then fails
 * as `cancelled`. Make NAME unique to the browser tab and to the asker, such as `k3f9-system`.
 */

import type { AnyAnswer, AnyQuestion, Fault } from "./protocol/generated";

export type * from "./protocol/generated";

/** Names a row within its tree. A change of `View.report` may renumber rows: make it by `act`. */
export type RowId = number;

/** From a time up to a later one, in ticks since the start of the trace. */
export type Span = [number, number];

export type Ask = AnyQuestion["ask"];
export type Question<A extends Ask = Ask> = Extract<AnyQuestion, { ask: A }>;

/** Each question's fields and its answer. */
export type Protocol = {
  [A in Ask]: {
    question: Omit<Question<A>, "ask">;
    answer: Extract<AnyAnswer, { ask: A }>["ok"];
  };
};

export type Answer<A extends Ask> = Protocol[A]["answer"];
export type Reply<A extends Ask> = { ok: Answer<A> } | { error: Fault };
