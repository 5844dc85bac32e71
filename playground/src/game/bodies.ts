import { type AgentId, slotOf, type Ticket } from "treeherd";
import { at, HEIGHT, type Point, SLOTS, VACANT, WIDTH, within } from "./field.ts";
import { randomHome } from "./homes.ts";

export const Gait = { Stand: 0, Go: 1, Chase: 2, Wander: 3, Orbit: 4 } as const;
export type Gait = (typeof Gait)[keyof typeof Gait];

/** A running action that moves a body. */
export interface Move {
  gait: Gait;
  speed: number;
  /** Where to go, or what to go round. */
  place?: Point;
  /** Whom to chase. */
  prey?: AgentId;
  /** How far to wander. */
  metres?: number;
}

/** Nearer than this, in metres, a chaser touches its prey. */
const TOUCH = 0.4;
const TOP_SPEED = 500;

/** Where the units are and how they move, in columns by slot. */
export class Bodies {
  /** Zero in a vacant slot. */
  readonly agents = new Float64Array(SLOTS);
  readonly positions = new Float32Array(2 * SLOTS);
  readonly homes = new Float32Array(2 * SLOTS);
  readonly colours = new Uint8Array(SLOTS).fill(VACANT);

  readonly #tickets = new Array<Ticket | undefined>(SLOTS).fill(undefined);
  readonly #gaits = new Uint8Array(SLOTS);
  readonly #speeds = new Float32Array(SLOTS);
  readonly #places = new Float32Array(2 * SLOTS);
  readonly #prey = new Float64Array(SLOTS);
  readonly #metresLeft = new Float32Array(SLOTS);
  readonly #headings = new Float32Array(SLOTS);

  add(agent: AgentId) {
    const slot = slotOf(agent);
    this.agents[slot] = agent;
    this.positions.set([(Math.random() - 0.5) * WIDTH, (Math.random() - 0.5) * HEIGHT], 2 * slot);
    this.homes.set(randomHome(), 2 * slot);
    this.colours[slot] = 0;
    this.#headings[slot] = Math.random() * 2 * Math.PI;
  }

  /** Gives `agent` the looks and the place of a body of `old`. */
  adopt(agent: AgentId, old: Bodies, oldSlot: number) {
    this.add(agent);
    const slot = slotOf(agent);
    this.positions.set(old.positionOf(oldSlot), 2 * slot);
    this.homes.set(old.homes.subarray(2 * oldSlot, 2 * oldSlot + 2), 2 * slot);
    this.colours[slot] = at(old.colours, oldSlot);
  }

  remove(slot: number) {
    this.agents[slot] = 0;
    this.colours[slot] = VACANT;
    this.#stand(slot);
  }

  agentIn(slot: number) {
    return (at(this.agents, slot) || undefined) as AgentId | undefined;
  }

  positionOf(slot: number): Point {
    return [at(this.positions, 2 * slot), at(this.positions, 2 * slot + 1)];
  }

  /** The unit that is nearest to a point. */
  nearestTo([x, y]: Point) {
    let [nearest, least] = [0, Infinity];
    for (let slot = 0; slot < SLOTS; slot++) {
      const [unitX, unitY] = this.positionOf(slot);
      const distance = Math.hypot(unitX - x, unitY - y);
      if (this.agents[slot] && distance < least) [nearest, least] = [slot, distance];
    }
    return this.agentIn(nearest);
  }

  /** Begins a move. A body makes one at a time, so this gives the ticket of any that it replaces. */
  start(ticket: Ticket, { gait, speed, place = [0, 0], prey, metres = 0 }: Move) {
    const slot = slotOf(ticket.agent);
    const replaced = this.#tickets[slot];
    const allowed = within(speed, 2 * TOP_SPEED);
    this.#tickets[slot] = ticket;
    this.#gaits[slot] = gait;
    this.#speeds[slot] = gait === Gait.Orbit ? allowed : Math.max(allowed, 0);
    this.#places[2 * slot] = within(place[0], WIDTH);
    this.#places[2 * slot + 1] = within(place[1], HEIGHT);
    this.#prey[slot] = prey ?? 0;
    this.#metresLeft[slot] = metres;
    return replaced;
  }

  abort({ agent, serial }: Ticket) {
    const running = this.#tickets[slotOf(agent)];
    if (running?.agent === agent && running.serial === serial) this.#stand(slotOf(agent));
  }

  /** Moves the bodies in the first `slots`, and gives the moves that have ended. */
  move(slots: number, seconds: number) {
    const ended = { succeeded: [] as Ticket[], failed: [] as Ticket[] };
    for (let slot = 0; slot < slots; slot++) {
      const stride = at(this.#speeds, slot) * seconds;
      let endsIn: Ticket[] | undefined;
      switch (this.#gaits[slot]) {
        case Gait.Go:
          if (this.#approach(slot, this.#places, slot, stride) <= 0) endsIn = ended.succeeded;
          break;
        case Gait.Chase: {
          const prey = at(this.#prey, slot) as AgentId;
          if (!prey || this.agents[slotOf(prey)] !== prey) endsIn = ended.failed;
          else if (this.#approach(slot, this.positions, slotOf(prey), stride) < TOUCH) {
            endsIn = ended.succeeded;
          }
          break;
        }
        case Gait.Wander:
          if (!(this.#wander(slot, stride) > 0)) endsIn = ended.succeeded;
          break;
        case Gait.Orbit:
          this.#orbit(slot, stride);
      }
      if (!endsIn) continue;
      endsIn.push(this.#tickets[slot] as Ticket);
      this.#stand(slot);
    }
    return ended;
  }

  #stand(slot: number) {
    this.#tickets[slot] = undefined;
    this.#gaits[slot] = Gait.Stand;
  }

  #shift(slot: number, dx: number, dy: number) {
    const { positions } = this;
    positions[2 * slot] = within(at(positions, 2 * slot) + dx, WIDTH);
    positions[2 * slot + 1] = within(at(positions, 2 * slot + 1) + dy, HEIGHT);
  }

  /** Steps toward the point at `index` of `goals`, and gives the distance that is left. */
  #approach(slot: number, goals: Float32Array, index: number, stride: number) {
    const dx = at(goals, 2 * index) - at(this.positions, 2 * slot);
    const dy = at(goals, 2 * index + 1) - at(this.positions, 2 * slot + 1);
    const distance = Math.sqrt(dx * dx + dy * dy);
    const share = distance > stride ? stride / distance : 1;
    this.#shift(slot, dx * share, dy * share);
    return distance - stride;
  }

  /** Gives the distance that is left to wander. */
  #wander(slot: number, stride: number) {
    const [x, y] = [at(this.positions, 2 * slot), at(this.positions, 2 * slot + 1)];
    const isAtEdge = Math.abs(x) === WIDTH / 2 || Math.abs(y) === HEIGHT / 2;
    const heading = at(this.#headings, slot) + (Math.random() - 0.5) * (isAtEdge ? 6 : 0.4);
    this.#headings[slot] = heading;
    this.#shift(slot, Math.cos(heading) * stride, Math.sin(heading) * stride);
    this.#metresLeft[slot] = at(this.#metresLeft, slot) - stride;
    return at(this.#metresLeft, slot);
  }

  #orbit(slot: number, stride: number) {
    const x = at(this.positions, 2 * slot) - at(this.#places, 2 * slot);
    const y = at(this.positions, 2 * slot + 1) - at(this.#places, 2 * slot + 1);
    // A rotation, from the tangent of half its angle. A straight step would spiral outward.
    const tangent = stride / (2 * Math.max(Math.sqrt(x * x + y * y), TOUCH));
    const sine = (2 * tangent) / (1 + tangent * tangent);
    this.#shift(slot, -sine * (y + tangent * x), sine * (x - tangent * y));
  }
}
