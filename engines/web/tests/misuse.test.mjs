// Each `@ts-expect-error` also checks that the package's types refuse that line.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Crowd, compile, format, Program, Recording, slotOf } from "treeherd";
import { lines, refuses, single } from "./support.mjs";

const GUARD = `blackboard { hp: int  pos: vec2 }  event Hit(damage: int)
  action Walk  condition Sees  tree T { Sees; Walk }`;

test("wrong ids, names and values are refused, and change nothing", () => {
  /** @type {Crowd<{ hp: number, pos: [number, number] }>} */
  const crowd = new Crowd(Program.compile(GUARD));
  const host = { conditions: { Sees: () => true } };
  const gone = crowd.spawn();
  crowd.despawn(gone);
  crowd.tick(16, host);
  const [agent, hash] = [crowd.spawn(), crowd.hash()];
  assert.equal(slotOf(agent), slotOf(gone));

  refuses(() => crowd.get(gone, "hp"), /agent/);
  // @ts-expect-error
  refuses(() => crowd.get(0, "hp"), /0 is not an agent's id/);
  // @ts-expect-error
  refuses(() => crowd.get(agent, "mana"), /`mana`/);
  // @ts-expect-error
  refuses(() => crowd.get(agent, 3), /expected a string/);
  // @ts-expect-error
  refuses(() => crowd.set(agent, "hp", "9"), /`hp` takes a whole number of 32 bits, not "9"/);
  refuses(() => crowd.set(agent, "hp", 1.5), /not 1.5/);
  refuses(() => crowd.set(agent, "hp", 2 ** 31), /not 2147483648/);
  // @ts-expect-error
  refuses(() => crowd.set(agent, "pos", [1, 2, 3]), /an array of 2 numbers/);
  refuses(() => crowd.setColumn("pos", new Float64Array(2)), /Float32Array and of length 2/);
  refuses(() => crowd.readColumn("pos", new Float32Array(1)), /of length 2/);
  refuses(() => crowd.setColumn("hp", new Proxy(Int32Array.of(1), {})), /a typed array/);
  refuses(() => crowd.setMany([agent], "hp", [1, 2]), /of length 1/);
  refuses(() => crowd.setMany([agent], "pos", Float32Array.of(1)), /of length 2/);
  // @ts-expect-error
  refuses(() => crowd.setMany([agent], "hp", ["9"]), /item 0 of the batch: `hp` takes/);
  // @ts-expect-error
  refuses(() => crowd.saveAgents(agent), /expected an array/);
  // @ts-expect-error
  refuses(() => crowd.listRunning(agent), /expected an array/);
  // @ts-expect-error
  refuses(() => crowd.finish({ agent }, "success"), /not a ticket/);
  // @ts-expect-error
  refuses(() => new Crowd(crowd.program, "T"), /expected an object/);
  refuses(() => crowd.nodeStates(gone), /agent/);
  refuses(() => crowd.send(agent, "Hit"), /`damage` takes .* not undefined/);
  refuses(() => crowd.tick(-1, host), /-1 milliseconds/);
  refuses(() => crowd.tick(16), /`Sees`/);
  refuses(() => crowd.spawnMany(2 ** 30), /agents/);
  refuses(() => crowd.load(new Uint8Array(9)), /save/);
  refuses(() => Program.load(new Uint8Array(9)), /./);
  refuses(() => new Recording(new Uint8Array(9)), /recording/);
  // @ts-expect-error
  refuses(() => crowd.reload({}), /expected a Program/);
  assert.equal(crowd.hash(), hash);
});

test("a freed object is refused, and a crowd outlives its program", () => {
  const { crowd } = single("action Walk tree T { Walk }");
  crowd.program.free();
  refuses(() => new Crowd(crowd.program), /this program has been freed/);
  assert.deepEqual(lines(crowd.tick(16)), ["Start Walk"]);
  crowd.free();
  crowd.free();
  refuses(() => crowd.tick(16), /this crowd has been freed/);
});

test("a handler that misbehaves stops only its agent, for that frame", () => {
  const { crowd, agent } = single(GUARD);
  crowd.spawn();
  /** @param {(call: import("treeherd").Call) => boolean} first */
  const tick = (first) =>
    crowd.tick(16, { conditions: { Sees: (call) => call.agent !== agent || first(call) } });

  const own = new RangeError("the game's");
  const fail = () => {
    throw own;
  };
  assert.throws(
    () => tick(fail),
    (error) => error === own,
  );
  assert.deepEqual(lines(crowd.frame), ["Start Walk"]);
  refuses(() => tick(() => crowd.has(agent)), /in the middle of another call/);
  refuses(() => tick(() => crowd.free() ?? true), /in the middle of another call/);
  refuses(() => tick((call) => call.set("hp", null) ?? true), /`hp` takes/);
  // @ts-expect-error
  refuses(() => tick(async () => true), /`Sees` must answer true or false/);
  // @ts-expect-error
  refuses(() => crowd.tick(16, { conditions: { Sees: true } }), /Sees` is not a function/);
  // An exception that passed through wasm would leak some of its stack each time.
  for (let time = 0; time < 20_000; time++) assert.throws(() => tick(fail));

  /** @type {import("treeherd").Call[]} */
  const kept = [];
  assert.deepEqual(lines(tick((call) => kept.push(call) > 0)), ["Start Walk"]);
  refuses(() => kept[0].get("hp"), /only by its handler/);
});

test("a frame's arrays outlast the growth of wasm's memory", () => {
  const { crowd, agent } = single("action Walk tree T { Walk }");
  const frame = crowd.tick(16);
  crowd.spawnMany(1_000_000);
  assert.equal(crowd.tick(16).length, 1_000_000);
  assert.deepEqual([...frame.agents], [agent]);
});

test("the deepest trees fit wasm's stack, and deeper ones are errors", () => {
  /** @param {number} blocks @param {number} brackets @param {string} leaf */
  const nested = (blocks, brackets, leaf) =>
    `${"timeout 1s { ".repeat(blocks)} if ${"(1 + ".repeat(brackets)}x${")".repeat(brackets)} > 0 { ${leaf} } ${"}".repeat(blocks)}`;
  const trees = Array.from({ length: 15 }, (_, at) => {
    return `tree T${at} { ${nested(250, 250, at === 14 ? "Walk" : `T${at + 1}`)} }`;
  });
  const source = `blackboard { x: int } action Walk\n${trees.join("\n")}`;
  const { crowd, agent } = single(source, { trees: ["T0"] });
  crowd.recordAgent(agent);
  assert.deepEqual(lines(crowd.tick(16)), ["Start Walk"]);
  assert.ok(crowd.reload(crowd.program).lossless);
  assert.match(new Recording(crowd.recording() ?? assert.fail()).page(), /Walk/);
  assert.match(format(trees[0]), /timeout/);
  assert.match(compile(`tree T { ${nested(9999, 9999, "success")} }`).rendered, /nesting/);
});
