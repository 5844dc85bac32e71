import type { Bodies } from "./bodies.ts";
import { at, HEIGHT, SLOTS, WIDTH } from "./field.ts";

/** The side of a cell, in metres. */
const CELL = 2;
/** How many cells away a unit sees. */
const RINGS = 3;
// The grid has a margin of empty cells, so that a search needs no test of its bounds.
const COLUMNS = WIDTH / CELL + 1 + 2 * RINGS;
const ROWS = HEIGHT / CELL + 1 + 2 * RINGS;
/** Each unit looks round once in this many frames. */
const TURNS = 8;
/** How many of a cell's units are looked at, so that a pile-up costs no more than a crowd. */
const MOST_IN_CELL = 24;
const NONE = -1;
const MIXED = -2;

/** The cells round one, as offsets in the grid, nearest first, with how near they can be. */
const AROUND = Array.from({ length: (2 * RINGS + 1) ** 2 }, (_, index) => {
  const [x, y] = [(index % (2 * RINGS + 1)) - RINGS, Math.floor(index / (2 * RINGS + 1)) - RINGS];
  const gap = (cells: number) => Math.max(Math.abs(cells) - 1, 0) * CELL;
  return { offset: y * COLUMNS + x, squaredGap: gap(x) ** 2 + gap(y) ** 2 };
}).sort((a, b) => a.squaredGap - b.squaredGap);

/** Works out the keys `nearest` and `stranger`, with a grid. */
export class Neighbours {
  readonly nearest = new Float64Array(SLOTS);
  readonly strangers = new Float64Array(SLOTS);
  /** By slot, a number for the tree that the unit runs. */
  readonly trees = new Int32Array(SLOTS);

  readonly #bodies: Bodies;
  /** By cell, the head of a list of slots that goes on through `#next`. */
  readonly #first = new Int32Array(COLUMNS * ROWS);
  readonly #next = new Int32Array(SLOTS);
  /** By cell, the tree of all its units, or `MIXED`. */
  readonly #cellTrees = new Int32Array(COLUMNS * ROWS);
  #turn = 0;

  constructor(bodies: Bodies) {
    this.#bodies = bodies;
  }

  /** Makes a newborn know nobody. */
  clear(slot: number) {
    this.nearest[slot] = 0;
    this.strangers[slot] = 0;
  }

  update(slots: number) {
    const hasStrangers = this.#sort(slots);
    this.#turn = (this.#turn + 1) % TURNS;
    for (let slot = this.#turn; slot < slots; slot += TURNS) {
      if (!this.#bodies.agents[slot]) continue;
      this.nearest[slot] = this.#search(slot, NONE);
      this.strangers[slot] = hasStrangers ? this.#search(slot, at(this.trees, slot)) : 0;
    }
  }

  #cellOf(slot: number) {
    const { positions } = this.#bodies;
    const column = Math.floor((at(positions, 2 * slot) + WIDTH / 2) / CELL) + RINGS;
    const row = Math.floor((at(positions, 2 * slot + 1) + HEIGHT / 2) / CELL) + RINGS;
    return row * COLUMNS + column;
  }

  /** Puts the units in their cells, and says whether they run several trees. */
  #sort(slots: number) {
    this.#first.fill(NONE);
    let all = NONE;
    for (let slot = 0; slot < slots; slot++) {
      if (!this.#bodies.agents[slot]) continue;
      const [cell, tree] = [this.#cellOf(slot), at(this.trees, slot)];
      const first = at(this.#first, cell);
      this.#cellTrees[cell] = first === NONE || this.#cellTrees[cell] === tree ? tree : MIXED;
      this.#next[slot] = first;
      this.#first[cell] = slot;
      all = all === NONE || all === tree ? tree : MIXED;
    }
    return all === MIXED;
  }

  /** The nearest other unit that does not run the tree `except`, or zero. */
  #search(slot: number, except: number) {
    const { positions, agents } = this.#bodies;
    const [x, y, cell] = [at(positions, 2 * slot), at(positions, 2 * slot + 1), this.#cellOf(slot)];
    let [found, least] = [0, (RINGS * CELL) ** 2];
    for (const { offset, squaredGap } of AROUND) {
      if (squaredGap >= least) break;
      if (this.#cellTrees[cell + offset] === except) continue;
      let other = at(this.#first, cell + offset);
      for (let seen = 0; other !== NONE && seen < MOST_IN_CELL; seen++) {
        const dx = at(positions, 2 * other) - x;
        const dy = at(positions, 2 * other + 1) - y;
        const squared = dx * dx + dy * dy;
        if (squared < least && other !== slot && this.trees[other] !== except) {
          found = at(agents, other);
          least = squared;
        }
        other = at(this.#next, other);
      }
    }
    return found;
  }
}
