// The battle of tests/platforms, whose Rust this follows line by line.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Crowd, Program, slotOf } from "treeherd";
import { read } from "./support.mjs";

const [FRAMES, SEERS, SOLDIERS, GROUPS] = [24, 100, 4200, 24];
const FLOAT_EDGES = [0, 3, 0x800000, 0x40200000, 0x4f000000, 0x7f800000, 0x7fc01234, 0x7f801234];
const DOUBLE_EDGES = [0n, 3n, 0x10n << 48n, 0x4004n << 48n, 0x43e0n << 48n, 0x7ff0n << 48n];
DOUBLE_EDGES.push((0x7ff8n << 48n) | 0x1234n, (0x7ff0n << 48n) | 0x1234n);

class Dice {
  /** @param {number} frame @param {number} slot */
  constructor(frame, slot) {
    this.state = (BigInt(frame >>> 0) << 32n) | BigInt(slot);
  }
  bits() {
    let x = BigInt.asUintN(64, this.state + 0x9e3779b97f4a7c15n);
    x = BigInt.asUintN(64, (x ^ (x >> 30n)) * 0xbf58476d1ce4e5b9n);
    x = BigInt.asUintN(64, (x ^ (x >> 27n)) * 0x94d049bb133111ebn);
    this.state = x ^ (x >> 31n);
    return this.state;
  }
  below = (/** @type {number} */ bound) => Number(this.bits() % BigInt(bound));
  oneIn = (/** @type {number} */ times) => this.below(times) === 0;
  within = (/** @type {number} */ most) =>
    (Number(BigInt.asIntN(64, this.bits()) >> 11n) / 2 ** 52) * most;
  point = (/** @type {number} */ most) => [this.within(most), this.within(most)].map(Math.fround);

  /**
   * Edges are written as bits, since a number would not keep a NaN's.
   * @param {Float32Array | Float64Array} column @param {number} at
   */
  fill(column, at) {
    if (!this.oneIn(4)) column[at] = this.within(10);
    else if (column instanceof Float32Array) {
      new Uint32Array(column.buffer)[at] = FLOAT_EDGES[this.below(8)] | (+this.oneIn(2) << 31);
    } else {
      const bits = DOUBLE_EDGES[this.below(8)] | (BigInt(this.oneIn(2)) << 63n);
      new BigUint64Array(column.buffer)[at] = bits;
    }
  }
}

/** @param {Crowd} crowd @param {import("treeherd").AgentId[]} recruits @param {number} frame */
function enlist(crowd, recruits, frame) {
  const targets = crowd.agents().filter((_, at) => at >= SEERS && at % 10 === 0);
  const [groups, float] = [crowd.groups(), Math.fround];
  for (const recruit of recruits) {
    const dice = new Dice(~frame, slotOf(recruit));
    const [x, y] = dice.point(1);
    const length = float(Math.sqrt(float(float(x * x) + float(y * y))));
    crowd.set(recruit, "name", `Ælfric ${frame}.${dice.below(50)}`);
    crowd.set(recruit, "pos", dice.point(12));
    crowd.set(recruit, "facing", [x / length, y / length]);
    crowd.set(recruit, "target", targets[dice.below(targets.length)]);
    crowd.setGroup(recruit, groups[dice.below(GROUPS + 1)] ?? null);
  }
}

/** @param {Crowd} crowd @param {number} frame */
function moveAndShow(crowd, frame) {
  const { slots } = crowd;
  const places = crowd.readColumn("pos", new Float32Array(2 * slots));
  for (let slot = 0; slot < slots; slot++) {
    const [east, north] = new Dice(frame, slot).point(0.3);
    places[2 * slot] += east;
    places[2 * slot + 1] += north;
  }
  crowd.setColumn("pos", places);

  const seers = crowd.agents().slice(0, SEERS);
  const dice = seers.map((seer) => new Dice(frame, slotOf(seer)));
  for (const key of ["a", "b", "omen", "c", "d", "u", "v"]) {
    const parts = "uv".includes(key) ? 3 : 1;
    const empty = "cd".includes(key) ? new Float64Array(slots) : new Float32Array(parts * slots);
    const column = crowd.readColumn(key, empty);
    for (let at = 0; at < SEERS * parts; at++) dice[Math.floor(at / parts)].fill(column, at);
    crowd.setColumn(key, column);
  }
  for (const [at, seer] of seers.entries()) {
    crowd.set(seer, "n", BigInt.asIntN(64, dice[at].bits()) >> BigInt(dice[at].below(64)));
  }
}

/** @type {import("treeherd").Host} */
const host = {
  conditions: { Dreads: (call) => slotOf(call.agent) % 2 === 0 },
  instants: {
    Die: (call) => call.despawn(call.agent),
    PlanRoute(call) {
      const dice = new Dice(0, slotOf(call.agent));
      call.setOut("stops", [12, 12, 12].map(dice.point).slice(dice.below(3)));
    },
  },
};

/** @param {Crowd} crowd @param {number} first @param {number} end */
function advance(crowd, first, end) {
  for (let frame = first; frame < end; frame++) {
    const dice = new Dice(frame, 0xffff_ffff);
    enlist(crowd, crowd.spawnMany(5), frame);
    crowd.setShared("wind", dice.point(2));
    const order = dice.oneIn(2) ? "Advance" : "Hold";
    crowd.setGroupKey(crowd.groups()[dice.below(GROUPS)], "order", order);
    moveAndShow(crowd, frame);
    for (const ticket of ["March", "Flee", "Shoot", "Strike", "Haunt"].flatMap(
      crowd.running,
      crowd,
    )) {
      const luck = new Dice(frame, slotOf(ticket.agent));
      if (luck.oneIn(3)) crowd.finish(ticket, luck.oneIn(8) ? "failure" : "success");
    }
    crowd.tick(40 + dice.below(20_000_000) / 1e6, host);
  }
}

test("the battle reaches the state that is pinned for every platform, also from a save", () => {
  const pinned = read("tests/platforms/src/pinned.rs").matchAll(/=> \[0x\w+, (0x\w+)\]/g);
  const [middle, end] = Array.from(pinned, (match) => BigInt(match[1]));
  const program = Program.compile(read("tests/platforms/battle.bt"));
  const options = { trees: ["Soldier", "Seer"], seed: 0x7ee_4e2d };
  const [crowd, other] = [new Crowd(program, options), new Crowd(program, options)];

  for (let group = 0; group < GROUPS; group++) crowd.addGroup();
  enlist(crowd, [...crowd.spawnMany(SEERS, "Seer"), ...crowd.spawnMany(SOLDIERS)], FRAMES);
  advance(crowd, 0, FRAMES / 2);
  assert.equal(crowd.hash(), middle);

  assert.ok(other.load(crowd.save()).lossless);
  advance(other, FRAMES / 2, FRAMES);
  assert.equal(other.hash(), end);
});
