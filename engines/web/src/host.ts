import type { Call } from "./call.js";
import type { AgentId, Outcome, Value } from "./values.js";

/** An action's answer. One that is running goes on until it is finished or aborted. */
export type Status = "running" | Outcome;

/** A function for each leaf, by its name. */
type Handlers<R> = Readonly<Record<string, (call: Call) => R>>;
// biome-ignore lint/suspicious/noConfusingVoidType: a handler with no `return` has the type `void`.
type Optional<R> = R | void;

/**
 * The game's handlers, which run inside `tick`. Conditions and properties must have one. Anything
 * else that has none, but for an update or a key's change, is listed in the frame instead.
 */
export interface Host {
  /** An action starts. With no answer, it is running. */
  readonly actions?: Handlers<Optional<Status>>;
  /** An `updates` action is ticked again. With no answer, it is running. */
  readonly updates?: Handlers<Optional<Status>>;
  /** An unfinished action is no longer wanted. */
  readonly aborts?: Handlers<void>;
  /** The agent of an unfinished action is suspended. */
  readonly suspends?: Handlers<void>;
  /** The agent of an unfinished action is resumed. */
  readonly resumes?: Handlers<void>;
  /** An instant is called. It succeeds unless the answer is `false`. */
  readonly instants?: Handlers<Optional<boolean>>;
  readonly conditions?: Handlers<boolean>;
  /** The `set` of a `string` property is called when the frame ends, and any other at once. */
  readonly properties?: Readonly<
    Record<string, { get(agent: AgentId): Value; set?(agent: AgentId, value: Value): void }>
  >;
  /** A `set` node has changed one of the agent's own keys. Read its value after the frame. */
  keyChanged?(agent: AgentId, key: string): void;
  /** A `become` has ended an agent's tree. It runs `tree` from the next frame. */
  treeChanged?(agent: AgentId, tree: string): void;
  /** An agent's root has ended. Only with `reportEnds`. */
  rootEnded?(agent: AgentId, outcome: Outcome | "skipped"): void;
  /** The strings that these handlers may give to the tree, besides those in its source. */
  readonly strings?: readonly string[];
}
