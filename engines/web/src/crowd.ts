import { type Frame, Names } from "./frame.js";
import type { Host } from "./host.js";
import { type RecordOptions, type Report, Snapshot } from "./keeping.js";
import { NODE_STATES, type NodeState } from "./nodes.js";
import {
  array,
  bytes,
  instance,
  Owned,
  optionalText,
  record,
  text,
  texts,
  typedArray,
} from "./owned.js";
import { Program } from "./program.js";
import { Relay } from "./relay.js";
import * as wasm from "./treeherd.js";
import {
  type AgentId,
  type Column,
  type GroupId,
  type Outcome,
  succeeded,
  type Ticket,
  type Value,
  type Values,
} from "./values.js";

export interface CrowdOptions {
  /** The trees that agents may run: by default the program's default. `spawn` uses the first. */
  trees?: readonly string[];
  /** What the agents' random streams come from: by default 0. */
  seed?: number | bigint;
  /** When agents are ticked. `events`, the default, acts as `polling` does with less work. */
  drive?: "events" | "polling" | "hybrid";
  /** Whether the game is told of each root that ends. */
  reportEnds?: boolean;
  /** How many strings the crowd may have besides the program's: by default 65,536. */
  maxStrings?: number;
}

/** What a `claim` can be of. */
export type Thing =
  { agent: AgentId } | { handle: bigint | number } | { enum: string; variant: string };

const ids = <Id>(values: Float64Array) => Array.from(values) as Id[];
const numbers = (agents: ArrayLike<AgentId>) => Float64Array.from(array(agents));

/**
 * Agents that run the trees of one program. Its methods mean what those of Rust's `Crowd` do.
 * `Keys` can give the keys their types, as in `new Crowd<{ health: number }>(program)`.
 */
export class Crowd<Keys extends { [K in keyof Keys]: Value } = Values> {
  readonly #raw: Owned<wasm.Crowd>;
  readonly #names = new Names();
  #program: Program;
  #frame: Frame | undefined;

  constructor(program: Program, options: CrowdOptions = {}) {
    this.#program = instance(program, Program);
    const { seed = 0, drive = "events", reportEnds = false, maxStrings } = record(options);
    const trees = texts(options.trees ?? [program.defaultTree]);
    this.#raw = new Owned("crowd", () =>
      program.raw.use((it) => new wasm.Crowd(it, trees, text(drive), seed, reportEnds, maxStrings)),
    );
  }

  get program(): Program {
    return this.#program;
  }

  /** How many agents it has. */
  get size(): number {
    return this.#raw.use((raw) => raw.size());
  }

  /** The length of a column: one more than the highest slot that has been used. */
  get slots(): number {
    return this.#raw.use((raw) => raw.slots());
  }

  get trees(): string[] {
    return this.#raw.use((raw) => raw.trees());
  }

  /** Gives its memory back now, rather than when it is collected. */
  free(): void {
    this.#raw.free();
  }

  // Frames.

  /**
   * Runs a frame of that length. If a handler throws or an agent's tick goes wrong, that agent
   * begins again in the next frame and the others have theirs. Then the first error is thrown,
   * and `frame` has the notices.
   */
  tick(milliseconds: number, host?: Host): Frame {
    return this.#serve(host, (raw, relay, strings) => raw.tick(milliseconds, relay, strings));
  }

  /** What the latest `tick` or `listRunning` listed. Nothing, if it was refused before it began. */
  get frame(): Frame | undefined {
    return this.#frame;
  }

  /** The number that a frame's `leaves` have for `name`. It stays the same through reloads. */
  leafId(name: string): number {
    return this.#names.id(text(name));
  }

  /** Shows each unfinished action as a start, as a game needs after `load`. It starts nothing. */
  listRunning(agents: ArrayLike<AgentId> = this.agents(), host?: Host): Frame {
    const given = numbers(agents);
    return this.#serve(host, (raw, relay, strings) => raw.list_running(given, relay, strings));
  }

  /** The tickets of everyone who runs `action`. */
  running(action: string): Ticket[] {
    const pairs = this.#raw.use((raw) => raw.running(text(action)));
    return Array.from({ length: pairs.length / 2 }, (_, at) => {
      return { agent: pairs[2 * at] as AgentId, action, serial: pairs[2 * at + 1] as number };
    });
  }

  /** Ends an action, and answers its `out` parameters. False if it had already ended. */
  finish({ agent, serial, action }: Ticket, outcome: Outcome, outs?: Values): boolean {
    const success = succeeded(outcome);
    if (!outs) return this.#raw.use((raw) => raw.finish(agent, serial, success));
    const [names, values] = [Object.keys(record(outs)), Object.values(outs)];
    return this.#raw.use((raw) =>
      raw.finish_with(agent, serial, success, text(action), names, values),
    );
  }

  /** Ends many actions, and says how many of them had not ended already. */
  finishMany(tickets: readonly Ticket[], outcome: Outcome): number {
    const pairs = new Float64Array(2 * array(tickets).length);
    for (const [at, { agent, serial }] of tickets.entries()) {
      pairs[2 * at] = agent;
      pairs[2 * at + 1] = serial;
    }
    return this.#raw.use((raw) => raw.finish_many(pairs, succeeded(outcome)));
  }

  /** Caps the agents that a frame ticks. The others wait their turn. */
  setBudget(ticks: number | null): void {
    this.#raw.use((raw) => raw.set_budget(ticks));
  }

  // Agents.

  spawn(tree?: string): AgentId {
    return this.spawnMany(1, tree)[0] as AgentId;
  }

  spawnMany(count: number, tree?: string): AgentId[] {
    return ids(this.#raw.use((raw) => raw.spawn(count, optionalText(tree))));
  }

  /** Makes the id stale at once. The agent's actions are aborted in the next frame. */
  despawn(agent: AgentId): void {
    this.#raw.use((raw) => raw.despawn(agent));
  }

  has(agent: AgentId): boolean {
    return this.#raw.use((raw) => raw.has(agent));
  }

  /** Everyone, in slot order. */
  agents(): AgentId[] {
    return ids(this.#raw.use((raw) => raw.agents()));
  }

  /** Stops the agent's clock and its ticks. */
  suspend(agent: AgentId): void {
    this.#raw.use((raw) => raw.suspend(agent));
  }

  resume(agent: AgentId): void {
    this.#raw.use((raw) => raw.resume(agent));
  }

  isSuspended(agent: AgentId): boolean {
    return this.#raw.use((raw) => raw.is_suspended(agent));
  }

  /** Aborts the agent's root, and keeps its keys. */
  restart(agent: AgentId): void {
    this.#raw.use((raw) => raw.restart(agent));
  }

  /** Ticks the agent at most once in each interval, or with `null` as its tree says. */
  setInterval(agent: AgentId, milliseconds: number | null): void {
    this.#raw.use((raw) => raw.set_interval(agent, milliseconds));
  }

  /** Restarts the agent's random stream. */
  seed(agent: AgentId, seed: number | bigint): void {
    this.#raw.use((raw) => raw.seed(agent, seed));
  }

  /** Has an agent, or everyone, ask a `cached` condition again. */
  invalidate(condition: string, agent?: AgentId): void {
    this.#raw.use((raw) => raw.invalidate(text(condition), agent));
  }

  /** Restarts the agent in another of the crowd's trees. */
  setTree(agent: AgentId, tree: string): void {
    this.#raw.use((raw) => raw.set_tree(agent, text(tree)));
  }

  treeOf(agent: AgentId): string {
    return this.#raw.use((raw) => raw.tree_of(agent));
  }

  /** Where the agent stands with each of the `Program.nodes` of its tree. */
  nodeStates(agent: AgentId): NodeState[] {
    const states = this.#raw.use((raw) => raw.node_states(agent));
    return Array.from(states, (state) => NODE_STATES[state] as NodeState);
  }

  /** Gives the crowd another of the program's trees, at the cost of a reload. */
  addTree(tree: string): void {
    this.#raw.use((raw) => raw.add_tree(text(tree)));
  }

  // Keys and events.

  get<K extends keyof Keys & string>(agent: AgentId, key: K): Keys[K] {
    return this.#raw.use((raw) => raw.get(agent, text(key)));
  }

  set<K extends keyof Keys & string>(agent: AgentId, key: K, value: Keys[K]): void {
    this.#raw.use((raw) => raw.set(agent, text(key), value));
  }

  /**
   * Writes `key` for each of `agents`. It is fastest if `values` is the kind of array that
   * `setColumn` takes. A stale agent does not stop the others, and the error names the first.
   */
  setMany<K extends keyof Keys & string>(
    agents: ArrayLike<AgentId>,
    key: K,
    values: Column | readonly Keys[K][],
  ): void {
    const given = numbers(agents);
    this.#raw.use((raw) =>
      ArrayBuffer.isView(values)
        ? raw.set_column(text(key), values, given)
        : raw.set_many(given, text(key), values),
    );
  }

  getShared<K extends keyof Keys & string>(key: K): Keys[K] {
    return this.#raw.use((raw) => raw.get_shared(text(key)));
  }

  setShared<K extends keyof Keys & string>(key: K, value: Keys[K]): void {
    this.#raw.use((raw) => raw.set_shared(text(key), value));
  }

  /**
   * Writes `key` for everyone, from an array with a value for each of the `slots`. It is a
   * `Float32Array` for `float` and vectors, an `Int32Array` for `int`, a `Uint8Array` for `bool`,
   * a `Uint32Array` of positions for an enum, a `BigInt64Array` for `long`, a `BigUint64Array` for
   * `handle`, and a `Float64Array` for `double`, `duration` and `agent`, where 0 is `none`.
   */
  setColumn(key: keyof Keys & string, values: Column): void {
    this.#raw.use((raw) => raw.set_column(text(key), typedArray(values)));
  }

  /** Copies everyone's `key` into an array that `setColumn` would take, and returns that. */
  readColumn<C extends Column>(key: keyof Keys & string, into: C): C {
    this.#raw.use((raw) => raw.read_column(text(key), typedArray(into)));
    return into;
  }

  send(agent: AgentId, event: string, fields?: Values): void {
    this.#raw.use((raw) => raw.send(agent, text(event), fields));
  }

  broadcast(event: string, fields?: Values): void {
    this.#raw.use((raw) => raw.broadcast(text(event), fields));
  }

  // Groups and claims.

  addGroup(): GroupId {
    return this.#raw.use((raw) => raw.add_group()) as GroupId;
  }

  /** Leaves its members in no group. */
  removeGroup(group: GroupId): void {
    this.#raw.use((raw) => raw.remove_group(group));
  }

  groups(): GroupId[] {
    return ids(this.#raw.use((raw) => raw.groups()));
  }

  setGroup(agent: AgentId, group: GroupId | null): void {
    this.#raw.use((raw) => raw.set_group(agent, group));
  }

  groupOf(agent: AgentId): GroupId | null {
    return (this.#raw.use((raw) => raw.group_of(agent)) as GroupId | undefined) ?? null;
  }

  members(group: GroupId): AgentId[] {
    return ids(this.#raw.use((raw) => raw.members(group)));
  }

  getGroupKey<K extends keyof Keys & string>(group: GroupId, key: K): Keys[K] {
    return this.#raw.use((raw) => raw.get_group_key(group, text(key)));
  }

  setGroupKey<K extends keyof Keys & string>(group: GroupId, key: K, value: Keys[K]): void {
    this.#raw.use((raw) => raw.set_group_key(group, text(key), value));
  }

  sendToGroup(group: GroupId, event: string, fields?: Values): void {
    this.#raw.use((raw) => raw.send_to_group(group, text(event), fields));
  }

  /** Who has a place at `thing`, in slot order. */
  holders(thing: Thing): AgentId[] {
    return this.#claimants(thing, true);
  }

  /** Who waits for a place at `thing`, the longest first. */
  waiters(thing: Thing): AgentId[] {
    return this.#claimants(thing, false);
  }

  // Saves, rollback, reloads and recordings.

  /** All of the crowd's state, as a file that Treeherd loads on any platform. */
  save(): Uint8Array {
    return this.#raw.use((raw) => raw.save());
  }

  /** Replaces the agents with those of a save, which may be of an older program. */
  load(save: Uint8Array | ArrayBuffer): Report {
    return JSON.parse(this.#raw.use((raw) => raw.load(bytes(save))));
  }

  /** Some agents as a file, for `loadAgents` of any crowd with their trees. They stay in this one. */
  saveAgents(agents: ArrayLike<AgentId>): Uint8Array {
    return this.#raw.use((raw) => raw.save_agents(numbers(agents)));
  }

  /** Adds the agents of `saveAgents`, in order. They get new ids, and `listRunning` has new tickets. */
  loadAgents(save: Uint8Array | ArrayBuffer): { agents: AgentId[]; report: Report } {
    return JSON.parse(this.#raw.use((raw) => raw.load_agents(bytes(save))));
  }

  /** Moves every agent to an edited program, and keeps all the state that still fits. */
  reload(program: Program): Report {
    const edited = instance(program, Program).raw;
    const report = this.#raw.use((raw) => edited.use((it) => raw.reload(it)));
    this.#program = program;
    return JSON.parse(report);
  }

  /** Copies the crowd. Give it the same snapshot again and again, to save memory and time. */
  snapshot(into = new Snapshot()): Snapshot {
    this.#raw.use((raw) => instance(into, Snapshot).raw.use((it) => raw.snapshot(it)));
    return into;
  }

  restore(snapshot: Snapshot): void {
    this.#raw.use((raw) => instance(snapshot, Snapshot).raw.use((it) => raw.restore(it)));
  }

  /** A hash of the state, which is the same on every platform. */
  hash(): bigint {
    return this.#raw.use((raw) => raw.hash());
  }

  startRecording(options: RecordOptions = {}): void {
    const { frames, bytesPerAgent, firstFrame, countCrowd = false } = record(options);
    this.#raw.use((raw) => raw.start_recording(frames, bytesPerAgent, firstFrame, countCrowd));
  }

  /** Records what happens in the agent's slot from now on. */
  recordAgent(agent: AgentId): void {
    this.#raw.use((raw) => raw.record_agent(agent));
  }

  /** Stops recording the agent's slot, and drops its history. */
  forgetAgent(agent: AgentId): void {
    this.#raw.use((raw) => raw.forget_agent(agent));
  }

  /** The `.btr` file so far, for `Recording` or the command. Nothing, if it is not recording. */
  recording(): Uint8Array | undefined {
    return this.#raw.use((raw) => raw.recording());
  }

  stopRecording(): void {
    this.#raw.use((raw) => raw.stop_recording());
  }

  #claimants(thing: Thing, hold: boolean): AgentId[] {
    const [type, value] =
      "agent" in thing
        ? ["agent", thing.agent]
        : "handle" in thing
          ? ["handle", thing.handle]
          : [text(thing.enum), thing.variant];
    return ids(this.#raw.use((raw) => raw.claimants(type, value, hold)));
  }

  #serve(
    host: Host | undefined,
    work: (raw: wasm.Crowd, relay: Relay, strings: string[] | undefined) => void,
  ): Frame {
    const relay = new Relay(record(host ?? {}), this.#program, this.#names);
    const strings = host && texts(host.strings ?? []);
    try {
      this.#raw.use((raw) => work(raw, relay, strings));
    } catch (error) {
      // The VM's complaint of a missing answer says less than the handler's own error.
      relay.failure ??= { error };
    }
    this.#frame = relay.frame;
    if (relay.failure) throw relay.failure.error;
    return relay.frame as Frame;
  }
}
