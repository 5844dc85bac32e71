import { type Ask, Call } from "./call.js";
import { Frame, type Names, NoticeKind } from "./frame.js";
import type { Host } from "./host.js";
import { record, TreeherdError } from "./owned.js";
import type { Program } from "./program.js";
import type { AgentId, Value } from "./values.js";

type Table = Exclude<keyof Host, "properties" | "strings" | `${string}Changed` | "rootEnded">;

interface Handler {
  table: Table;
  name: string;
}

const Answer = { Running: 0, Success: 1, Failure: 2, None: 3 };
/** The handlers whose answers nobody reads. */
const NOTIFICATIONS: Table[] = ["aborts", "suspends", "resumes"];
const STATUSES = new Map<unknown, number>([
  [undefined, Answer.Running],
  ["running", Answer.Running],
  ["success", Answer.Success],
  ["failure", Answer.Failure],
]);

/** What a handler's result means. Anything else, such as a promise, is refused. */
function answerOf({ table, name }: Handler, result: unknown): number {
  if (table === "actions" || table === "updates") {
    const answer = STATUSES.get(result);
    if (answer !== undefined) return answer;
    throw new TreeherdError(`\`${name}\` must answer "running", "success", "failure" or nothing`);
  }
  if (NOTIFICATIONS.includes(table)) return Answer.Running;
  if (result === true || (result === undefined && table === "instants")) return Answer.Success;
  if (result === false) return Answer.Failure;
  throw new TreeherdError(`\`${name}\` must answer true or false`);
}

/** `table[name]`, unless it is what every object has: a leaf can be called `valueOf`. */
function entry<T>(table: Readonly<Record<string, T>> | undefined, name: string): T | undefined {
  const found = table && record(table)[name];
  return found === Reflect.get({}, name) ? undefined : found;
}

/**
 * @internal What wasm calls during one frame. It keeps the first exception of the game's code
 * rather than let it pass through wasm, and gives the VM no answer in its place.
 */
export class Relay {
  frame: Frame | undefined;
  failure: { error: unknown } | undefined;
  readonly #host: Host;
  readonly #program: Program;
  readonly #names: Names;

  constructor(host: Host, program: Program, names: Names) {
    this.#host = host;
    this.#program = program;
    this.#names = names;
  }

  serves(table: keyof Host): boolean {
    return this.#attempt(true, () => this.#host[table] !== undefined);
  }

  find(table: Table, name: string): Handler | undefined {
    const exists = this.#attempt(true, () => entry<unknown>(this.#host[table], name) !== undefined);
    return exists ? { table, name } : undefined;
  }

  run(
    handler: Handler,
    agent: AgentId,
    serial: number,
    args: Value[] | undefined,
    elapsed: number,
    ask: Ask,
  ): number {
    const { table, name } = handler;
    const ticket = { agent, action: name, serial: serial >>> 0 };
    const call = new Call(this.#program, ticket, args, elapsed, ask);
    try {
      const handlers = this.#host[table];
      if (typeof handlers?.[name] !== "function") {
        throw new TreeherdError(`the host's \`${table}.${name}\` is not a function`);
      }
      return answerOf(handler, handlers[name](call));
    } catch (error) {
      this.failure ??= { error };
      return NOTIFICATIONS.includes(table) ? Answer.Running : Answer.None;
    } finally {
      call.ask = undefined;
    }
  }

  get(name: string, agent: AgentId): Value | undefined {
    return this.#attempt(undefined, () => {
      const property = entry(this.#host.properties, name);
      if (!property) throw new TreeherdError(`the host has no property \`${name}\``);
      return property.get(agent);
    });
  }

  set(name: string, agent: AgentId, value: Value): void {
    this.#attempt(undefined, () => {
      const property = entry(this.#host.properties, name);
      if (!property?.set) throw new TreeherdError(`the host cannot set the property \`${name}\``);
      property.set(agent, value);
    });
  }

  keyChanged(agent: AgentId, key: string): void {
    this.#attempt(undefined, () => this.#host.keyChanged?.(agent, key));
  }

  /** False if the host has no such handler, as for `rootEnded`. */
  treeChanged(agent: AgentId, tree: string): boolean {
    this.#attempt(undefined, () => this.#host.treeChanged?.(agent, tree));
    return this.serves("treeChanged");
  }

  rootEnded(agent: AgentId, kind: NoticeKind): boolean {
    const failure = kind === NoticeKind.RootSkipped ? "skipped" : "failure";
    const outcome = kind === NoticeKind.RootSucceeded ? "success" : failure;
    this.#attempt(undefined, () => this.#host.rootEnded?.(agent, outcome));
    return this.serves("rootEnded");
  }

  refuse(message: string): void {
    this.failure ??= { error: new TreeherdError(message) };
  }

  /** The typed arrays are views of wasm's memory. Each of `leaves` is a position in `names`. */
  list(
    kinds: Uint8Array,
    agents: Float64Array,
    serials: Uint32Array,
    leaves: Uint32Array,
    names: string[],
    args: (Value[] | undefined)[],
    counts: Float64Array,
  ): void {
    const ids = names.map((name) => this.#names.id(name));
    const [ticks = 0, visits = 0, starts = 0, waiting = 0, tests = 0, flips = 0, lost = 0] = counts;
    const listed = {
      kinds: kinds.slice(),
      agents: agents.slice(),
      serials: serials.slice(),
      leaves: leaves.map((at) => ids[at] ?? 0),
      args,
      stats: { ticks, visits, starts, waiting, tests, flips, droppedEvents: lost },
    };
    this.frame = new Frame(listed, this.#program, this.#names);
  }

  #attempt<R>(fallback: R, work: () => R): R {
    try {
      return work();
    } catch (error) {
      this.failure ??= { error };
      return fallback;
    }
  }
}
