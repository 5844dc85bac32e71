import { TreeherdError } from "./owned.js";
import type { Program } from "./program.js";
import { type AgentId, named, slotOf, type Ticket, type Value, type Values } from "./values.js";

/** What a notice tells of. A listed action is running, and a listed instant has succeeded. */
export const NoticeKind = {
  Start: 0,
  Abort: 1,
  Instant: 2,
  Suspend: 3,
  Resume: 4,
  /** A `become` has ended the agent's tree. The notice's name is that of the new one. */
  TreeChanged: 5,
  /** Only with `reportEnds`. Its name is empty. */
  RootSucceeded: 6,
  RootFailed: 7,
  /** The root failed in a frame with a `skip`. */
  RootSkipped: 8,
} as const;
export type NoticeKind = (typeof NoticeKind)[keyof typeof NoticeKind];

export interface Notice {
  kind: NoticeKind;
  agent: AgentId;
  name: string;
  ticket: Ticket;
  args: Values;
}

/** What a frame cost. */
export interface FrameStats {
  /** The agents that were ticked. */
  ticks: number;
  /** The nodes that were evaluated. */
  visits: number;
  /** The actions that were started. */
  starts: number;
  /** The agents that the budget kept for a later frame. */
  waiting: number;
  /** The tests that were made to find out whom to wake. */
  tests: number;
  /** Those of the tests that had a new answer. */
  flips: number;
  /** The events whose fields were lost, since too many were waiting. */
  droppedEvents: number;
}

/** @internal A number for each name, which it keeps. */
export class Names {
  readonly list = [""];
  readonly #ids = new Map([["", 0]]);

  id(name: string): number {
    const id = this.#ids.get(name) ?? this.list.push(name) - 1;
    this.#ids.set(name, id);
    return id;
  }
}

/** @internal */
export interface Listed {
  kinds: Uint8Array;
  agents: Float64Array;
  serials: Uint32Array;
  leaves: Uint32Array;
  args: (Value[] | undefined)[];
  stats: FrameStats;
}

/**
 * The calls of a frame that had no handler, in order. Iterate over it, or for speed read its
 * arrays, which have an element for each notice. It is the game's to keep.
 */
export class Frame implements Iterable<Notice> {
  readonly length: number;
  /** Each is a `NoticeKind`. */
  readonly kinds: Uint8Array;
  readonly agents: ArrayLike<AgentId> & Iterable<AgentId>;
  readonly slots: Uint32Array;
  /** Each is what `Crowd.leafId` gives for the notice's name. */
  readonly leaves: Uint32Array;
  readonly stats: FrameStats;
  readonly #listed: Listed;
  readonly #program: Program;
  readonly #names: Names;

  /** @internal */
  constructor(listed: Listed, program: Program, names: Names) {
    this.length = listed.kinds.length;
    this.kinds = listed.kinds;
    this.agents = listed.agents as unknown as AgentId[];
    this.slots = new Uint32Array(this.length);
    for (let at = 0; at < this.length; at++) this.slots[at] = slotOf(this.agents[at] as AgentId);
    this.leaves = listed.leaves;
    this.stats = listed.stats;
    this.#listed = listed;
    this.#program = program;
    this.#names = names;
  }

  name(index: number): string {
    const name = this.#names.list[this.leaves[index] ?? -1];
    if (name === undefined) throw new TreeherdError(`this frame has no notice ${index}`);
    return name;
  }

  ticket(index: number): Ticket {
    const [agent, serial] = [this.agents[index] as AgentId, this.#listed.serials[index] as number];
    return { agent, action: this.name(index), serial };
  }

  /** The arguments of a start or an instant, by name. */
  args(index: number): Values {
    return named(this.#program.params.get(this.name(index)), this.#listed.args[index]);
  }

  *[Symbol.iterator](): Iterator<Notice> {
    for (let at = 0; at < this.length; at++) {
      const [kind, ticket] = [this.kinds[at] as NoticeKind, this.ticket(at)];
      yield { kind, agent: ticket.agent, name: ticket.action, ticket, args: this.args(at) };
    }
  }
}
