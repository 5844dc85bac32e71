import {
  type AgentId,
  Crowd,
  type Frame,
  type KeyInfo,
  NoticeKind,
  type Program,
  slotOf,
  TreeherdError,
} from "treeherd";
import { Bodies } from "./bodies.ts";
import { type Contract, contractOf } from "./contract.ts";
import { at, COLOURS, type Point, SLOTS, UNITS } from "./field.ts";
import { type Arguments, MOVES } from "./moves.ts";
import { Neighbours } from "./neighbours.ts";
import type { Work } from "./protocol.ts";
import { StandIns } from "./stand-ins.ts";

/** If the trees take longer than this in a frame, a budget makes some units wait for the next. */
const TREES_MS = 25;
/** The budget of a program that has yet to show what it costs. One tick can take milliseconds. */
const FIRST_BUDGET = 20;

/** A crowd, and the bodies that it drives. */
export class Game {
  readonly crowd: Crowd;
  readonly bodies = new Bodies();
  contract: Contract;
  pointer: Point = [0, 0];
  /** The keys that the text names. Neighbours are costly to find, so they are found only for it. */
  namedKeys = new Set<string>();

  readonly #neighbours = new Neighbours(this.bodies);
  readonly #standIns = new StandIns();
  /** A number for each tree's name. */
  readonly #treeNumbers = new Map<string, number>();
  #budget = FIRST_BUDGET;
  #clock = 0;

  /** With `old`, its units stay where they are, and keep the keys that `program` also has. */
  constructor(program: Program, old?: Game) {
    this.crowd = new Crowd(program, { seed: Math.floor(Math.random() * 2 ** 32) });
    this.contract = contractOf(program);
    this.#standIns.serve(program);
    this.#spawn(UNITS);
    if (old) this.#succeed(old);
  }

  /** Moves the units to another program. @throws TreeherdError if a tree of theirs is gone. */
  reload(program: Program) {
    const { crowd } = this;
    const report = crowd.reload(program);
    if (!crowd.trees.includes(program.defaultTree)) crowd.addTree(program.defaultTree);
    this.contract = contractOf(program);
    this.#standIns.serve(program);
    this.#budget = FIRST_BUDGET;
    // A reload leaves a running action as it is, but an edited speed or place should show at once.
    this.#feed();
    const { frame: running } = this.#despiteFault(() =>
      crowd.listRunning(undefined, this.#standIns.host),
    );
    for (let index = 0; index < running.length; index++) this.#startMove(running, index);
    return report;
  }

  /** Runs a frame. Without `held`, the pointer roams. */
  advance(ms: number, held: Point | undefined): Work {
    const { crowd } = this;
    const begun = performance.now();
    this.#clock += ms;
    const seconds = this.#clock / 1000;
    this.pointer = held ?? [44 * Math.sin(seconds * 0.31), 30 * Math.sin(seconds * 0.47 - 1) + 6];
    const { succeeded, failed } = this.bodies.move(crowd.slots, ms / 1000);
    crowd.finishMany(succeeded.concat(this.#standIns.takeEnded(this.#clock)), "success");
    crowd.finishMany(failed, "failure");
    if (this.namedKeys.has("nearest") || this.namedKeys.has("stranger")) {
      this.#neighbours.update(crowd.slots);
    }
    this.#feed();

    const ticked = performance.now();
    crowd.setBudget(this.#budget);
    const { frame, fault } = this.#despiteFault(() => crowd.tick(ms, this.#standIns.host));
    this.#obey(frame);
    const { ticks, waiting } = frame.stats;
    const ended = performance.now();
    const affordable = Math.ceil((Math.max(ticks, 1) * TREES_MS) / (ended - ticked));
    // A quick frame with few ticks makes each look costly, so only a slow one lowers the budget.
    const least = ended - ticked > TREES_MS ? 1 : this.#budget;
    this.#budget = Math.min(Math.max(affordable, least), SLOTS);
    return { units: crowd.size, ms: ended - begun, ticks, waiting, fault };
  }

  /** A fault stops only the tick of its unit, and the frame still has the calls of the others. */
  #despiteFault(run: () => Frame) {
    try {
      return { frame: run(), fault: undefined };
    } catch (error) {
      const { frame } = this.crowd;
      if (!(error instanceof TreeherdError) || !frame) throw error;
      return { frame, fault: error.message };
    }
  }

  #feed() {
    const { crowd, bodies, contract } = this;
    const columns = {
      pos: bodies.positions.subarray(0, 2 * crowd.slots),
      home: bodies.homes.subarray(0, 2 * crowd.slots),
      nearest: this.#neighbours.nearest.subarray(0, crowd.slots),
      stranger: this.#neighbours.strangers.subarray(0, crowd.slots),
    };
    for (const [key, column] of Object.entries(columns)) {
      if (contract.keys.has(key)) crowd.setColumn(key, column);
    }
    if (contract.keys.has("pointer")) crowd.setShared("pointer", [...this.pointer]);
    if (contract.keys.has("time")) crowd.setShared("time", this.#clock / 1000);
  }

  #obey(frame: Frame) {
    const { crowd, bodies } = this;
    for (let index = 0; index < frame.length; index++) {
      const [agent, slot] = [frame.agents[index] as AgentId, at(frame.slots, index)];
      // The calls of a unit that has died.
      if (bodies.agents[slot] !== agent) continue;
      switch (frame.kinds[index]) {
        case NoticeKind.Start:
          if (!this.#startMove(frame, index))
            this.#standIns.start(frame.ticket(index), this.#clock);
          break;
        case NoticeKind.Abort:
          bodies.abort(frame.ticket(index));
          break;
        case NoticeKind.TreeChanged:
          this.#neighbours.trees[slot] = this.#numberOf(frame.name(index));
          break;
        case NoticeKind.Instant:
          if (!this.contract.leaves.has(frame.name(index))) break;
          if (frame.name(index) === "Paint") {
            bodies.colours[slot] = Math.max(COLOURS.indexOf(String(frame.args(index).colour)), 0);
          } else {
            crowd.despawn(agent);
            bodies.remove(slot);
          }
      }
    }
    if (crowd.size < UNITS) this.#spawn(UNITS - crowd.size);
  }

  /** Says whether the notice is of an action that the game knows. */
  #startMove(frame: Frame, index: number) {
    const [name, ticket] = [frame.name(index), frame.ticket(index)];
    const moveFor = this.contract.leaves.has(name) && MOVES.get(name);
    if (!moveFor) return false;
    const args = frame.args(index) as unknown as Arguments;
    // An action that a reload has removed is listed without arguments, until it is aborted.
    if (!Object.values(args).some((value) => value !== undefined)) return true;
    const move = moveFor(args, this.bodies.positionOf(slotOf(ticket.agent)));
    const replaced = this.bodies.start(ticket, move);
    if (replaced && replaced.serial !== ticket.serial) this.crowd.finish(replaced, "failure");
    return true;
  }

  #spawn(count: number) {
    const tree = this.crowd.program.defaultTree;
    for (const agent of this.crowd.spawnMany(count, tree)) {
      this.bodies.add(agent);
      this.#neighbours.clear(slotOf(agent));
      this.#neighbours.trees[slotOf(agent)] = this.#numberOf(tree);
    }
  }

  #numberOf(tree: string) {
    const number = this.#treeNumbers.get(tree) ?? this.#treeNumbers.size;
    this.#treeNumbers.set(tree, number);
    return number;
  }

  #succeed(old: Game) {
    const [agents, oldAgents] = [this.crowd.agents(), old.crowd.agents()];
    const keys = carriedKeys(old.crowd.program, this.crowd.program, this.contract);
    this.#clock = old.#clock;
    oldAgents.forEach((oldAgent, index) => {
      const agent = agents[index] as AgentId;
      this.bodies.adopt(agent, old.bodies, slotOf(oldAgent));
      for (const key of keys) this.crowd.set(agent, key, old.crowd.get(oldAgent, key));
    });
  }
}

/** The keys of a unit's own whose values mean the same in another crowd. */
export function carriedKeys(old: Program, next: Program, contract: Contract) {
  const typeIn = (program: Program, { name, type, shape, kind }: KeyInfo) =>
    `${kind} ${name} ${shape} ${type} ${program.enums.find((it) => it.name === type)?.variants}`;
  const before = new Set(old.keys.map((key) => typeIn(old, key)));
  return next.keys
    .filter((key) => key.kind === "blackboard" && key.shape !== "list" && key.type !== "agent")
    .filter((key) => key.privateTo === null)
    .filter((key) => !contract.keys.has(key.name) && before.has(typeIn(next, key)))
    .map(({ name }) => name);
}
