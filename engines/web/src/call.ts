import { guard, TreeherdError, text } from "./owned.js";
import type { Program } from "./program.js";
import {
  type AgentId,
  type GroupId,
  named,
  type Ticket,
  type Value,
  type Values,
} from "./values.js";

/** @internal It is answered in `rust/tick/requests.rs`. */
export type Ask = (request: string, id: number, name: string, value: unknown) => unknown;

/**
 * One call of a leaf. Its methods work only until its handler returns. The agent's own keys change
 * at once, and whatever reaches other agents is done when the frame ends.
 */
export class Call {
  readonly agent: AgentId;
  /** The leaf's name. */
  readonly name: string;
  /** In an update, the milliseconds of the agent's time since the action's last call. */
  readonly elapsed: number;
  /** @internal */
  ask: Ask | undefined;
  readonly #program: Program;
  readonly #serial: number;
  readonly #args: Value[] | undefined;
  #namedArgs: Values | undefined;

  /** @internal */
  constructor(
    program: Program,
    { agent, action, serial }: Ticket,
    args: Value[] | undefined,
    elapsed: number,
    ask: Ask,
  ) {
    this.agent = agent;
    this.name = action;
    this.elapsed = elapsed;
    this.ask = ask;
    this.#program = program;
    this.#serial = serial;
    this.#args = args;
  }

  /** The arguments by name. An `out` parameter has its key's value. An abort has none. */
  get args(): Values {
    this.#namedArgs ??= named(this.#program.params.get(this.name), this.#args);
    return this.#namedArgs;
  }

  /** For an action, what to `finish` it with. */
  get ticket(): Ticket {
    return { agent: this.agent, action: this.name, serial: this.#serial };
  }

  /** The agent's tree. */
  get tree(): string {
    return this.#ask("tree") as string;
  }

  /** The agent's group. */
  get group(): GroupId | null {
    return this.#ask("group") as GroupId | null;
  }

  get(key: string): Value {
    return this.#ask("get", key) as Value;
  }

  set(key: string, value: Value): void {
    this.#ask("set", key, value);
  }

  /** Answers an `out` parameter. */
  setOut(param: string, value: Value): void {
    this.#ask("setOut", param, value);
  }

  getShared(key: string): Value {
    return this.#ask("getShared", key) as Value;
  }

  setShared(key: string, value: Value): void {
    this.#ask("setShared", key, value);
  }

  /** Reads a key of the agent's group. */
  getGroupKey(key: string): Value {
    return this.#ask("getGroupKey", key) as Value;
  }

  setGroupKey(key: string, value: Value): void {
    this.#ask("setGroupKey", key, value);
  }

  send(agent: AgentId, event: string, fields?: Values): void {
    this.#ask("send", event, fields, agent);
  }

  sendToGroup(group: GroupId, event: string, fields?: Values): void {
    this.#ask("sendToGroup", event, fields, group);
  }

  broadcast(event: string, fields?: Values): void {
    this.#ask("broadcast", event, fields);
  }

  despawn(agent: AgentId): void {
    this.#ask("despawn", "", undefined, agent);
  }

  setTree(agent: AgentId, tree: string): void {
    this.#ask("setTree", tree, undefined, agent);
  }

  #ask(request: string, name = "", value?: unknown, id?: number): unknown {
    const { ask } = this;
    if (!ask) throw new TreeherdError("a call can be used only by its handler, while that runs");
    // A getter of `value` could come back here.
    this.ask = undefined;
    try {
      return guard(() => ask(request, Number(id), text(name), value));
    } finally {
      this.ask = ask;
    }
  }
}
