import { TreeherdError } from "./owned.js";

declare const brand: unique symbol;

/** An agent of one crowd. It is never 0, goes stale at `despawn`, and never names another. */
export type AgentId = number & { readonly [brand]: "agent" };

/** A group of one crowd's agents. */
export type GroupId = number & { readonly [brand]: "group" };

/** The agent's place in its crowd's columns, from 0. Slots are reused after a despawn. */
export function slotOf(agent: AgentId): number {
  return agent & 0xff_ffff;
}

/** One run of an action, to `finish` it with. It is plain data, to keep beside a save. */
export interface Ticket {
  readonly agent: AgentId;
  readonly action: string;
  readonly serial: number;
}

/** How an action ended. */
export type Outcome = "success" | "failure";

/**
 * What a key, an argument or a field has. A duration is in milliseconds, an enum's value is its
 * name, a `long` or `handle` is a bigint, and a vector or a list is an array.
 */
export type Value = boolean | number | bigint | string | null | readonly Value[];

/** Values by name. */
export type Values = Readonly<Record<string, Value>>;

/** One key of every slot. Which array a key takes depends on its type: see `Crowd.setColumn`. */
export type Column =
  | Uint8Array
  | Int32Array
  | Uint32Array
  | Float32Array
  | Float64Array
  | BigInt64Array
  | BigUint64Array;

/** @internal */
export function succeeded(outcome: Outcome): boolean {
  if (outcome === "success" || outcome === "failure") return outcome === "success";
  throw new TreeherdError(`an outcome is "success" or "failure", not ${String(outcome)}`);
}

/** @internal */
export function named(params: readonly { name: string }[] = [], args: Value[] = []): Values {
  return Object.fromEntries(args.map((value, at) => [params[at]?.name, value]));
}
