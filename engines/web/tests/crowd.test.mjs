import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Crowd, Program, Recording, slotOf } from "treeherd";
import { lines, read, refuses, single } from "./support.mjs";

test("the examples of the README and the manual print what they say", () => {
  const text = readFileSync("node_modules/treeherd/README.md", "utf8") + read("docs/web.md");
  const examples = Array.from(text.matchAll(/```js\n(import .*?)```/gs), (match) => match[1]);
  assert.ok(examples.length >= 2);
  for (const input of examples) {
    const said = Array.from(input.matchAll(/console\.log.*; \/\/ (.*\n)/g), (match) => match[1]);
    const printed = execFileSync(process.execPath, ["--input-type=module"], { input });
    assert.equal(`${printed}`, said.join(""));
  }
});

test("Node loads the wasm file from the address that the package exports", () => {
  const input = `import { format, init } from "treeherd";
    await init(import.meta.resolve("treeherd/treeherd_bg.wasm"));
    process.stdout.write(format("action  A"));`;
  assert.equal(
    `${execFileSync(process.execPath, ["--input-type=module"], { input })}`,
    "action A\n",
  );
});

test("every type of key is written and read, alone, in a batch and by column", () => {
  const { crowd, agent } = single(`
    enum Mood { Calm, Wild }
    blackboard {
      b: bool  i: int  f: float  l: long  d: double  t: duration  h: handle  v: vec2  w: vec3
      m: Mood  a: agent  c: timer  s: string  names: list<string, 2>
    }
    action Idle  tree T { Idle }`);
  /** @type {[string, import("treeherd").Value, import("treeherd").Column?][]} */
  const keys = [
    ["b", true, Uint8Array.of(1)],
    ["i", -7, Int32Array.of(-7)],
    ["f", 1.5, Float32Array.of(1.5)],
    ["l", -(2n ** 63n), BigInt64Array.of(-(2n ** 63n))],
    ["d", 0.1, Float64Array.of(0.1)],
    ["t", -2.5, Float64Array.of(-2.5)],
    ["h", 2n ** 64n - 1n, BigUint64Array.of(2n ** 64n - 1n)],
    ["v", [1, 2], Float32Array.of(1, 2)],
    ["w", [1, 2, 3], Float32Array.of(1, 2, 3)],
    ["m", "Wild", Uint32Array.of(1)],
    ["a", agent, Float64Array.of(agent)],
    ["c", 500, Float64Array.of(500)],
    ["s", "Ælfric 🐑"],
    ["names", ["א", "b"]],
  ];
  for (const [key, value, column] of keys) {
    const zero = crowd.get(agent, key);
    crowd.set(agent, key, value);
    assert.deepEqual(crowd.get(agent, key), value);
    for (const values of column ? [[value], column] : [[value]]) {
      crowd.set(agent, key, zero);
      crowd.setMany([agent], key, values);
      assert.deepEqual(crowd.get(agent, key), value);
    }
    if (!column) continue;
    const copy = structuredClone(column);
    new Uint8Array(copy.buffer).fill(0);
    assert.deepEqual(crowd.readColumn(key, copy), column);
    crowd.set(agent, key, zero);
    crowd.setColumn(key, column);
    assert.deepEqual(crowd.get(agent, key), value);
  }
});

test("a batch wakes only its agents, and a stale one does not stop the others", () => {
  const { crowd } = single("blackboard { at: vec2 } action Go tree T { when at.y > 0 { Go } }");
  const [near, gone, far] = crowd.spawnMany(99).filter((_, at) => at % 40 === 0);
  crowd.despawn(gone);
  crowd.tick(16);
  const batches = [
    Float32Array.of(0, 1, 0, 2, 0, 3),
    [
      [0, 4],
      [0, 5],
      [0, 6],
    ],
  ];
  const seen = batches.map((values) => {
    refuses(() => crowd.setMany([far, gone, near], "at", values), /item 1 of the batch: .*agent/);
    return [crowd.get(far, "at"), crowd.get(near, "at")].join(" ");
  });
  assert.deepEqual(seen, ["0,1 0,3", "0,4 0,6"]);
  assert.deepEqual([...crowd.tick(16).agents], [near, far]);
});

test("a game can show an agent's nodes, and hear of its keys' changes", () => {
  const { crowd } = single(
    `blackboard { seen: list<int, 2> }  action Look  tree T { Look }
    tree U { blackboard { n: int }  selector { failure  sequence { set n = 1  set seen += 2  Look }  success } }`,
    { trees: ["T", "U"] },
  );
  const { program } = crowd;
  const keys = program.keys.map(({ name, capacity, privateTo }) => [name, capacity, privateTo]);
  assert.deepEqual(keys, [
    ["seen", 2, null],
    ["U.n", null, "U"],
  ]);

  const agent = crowd.spawn("U");
  /** @type {unknown[]} */
  const changes = [];
  crowd.tick(16, { keyChanged: (...change) => changes.push(change) });
  assert.deepEqual(changes, [
    [agent, "U.n"],
    [agent, "seen"],
  ]);

  const [nodes, states] = [program.nodes(crowd.treeOf(agent)), crowd.nodeStates(agent)];
  assert.deepEqual(
    nodes.map(({ parent, name, keyword }, at) => `${parent} ${name || keyword} ${states[at]}`),
    [
      "null U running",
      "0 selector running",
      "1 failure failed",
      "1 sequence running",
      "3 set succeeded",
      "3 set succeeded",
      "3 Look running",
      "1 success ready",
    ],
  );
  assert.deepEqual(nodes[1].position, { file: "tree.bt", line: 2, column: 37 });
});

test("a listed action has arguments, and is finished with out values", () => {
  const { crowd, agent } = single(`
    blackboard { name: string  path: list<int, 3> }
    action Ask(__proto__: int, out who: string, out way: list<int>)
    instant Say(text: string, way: list<int>)
    tree T { Ask(4, name, path); Say(name, path) }`);
  const [start] = crowd.tick(16);
  assert.deepEqual(Object.entries(start.args), [
    ["__proto__", 4],
    ["who", ""],
    ["way", []],
  ]);
  assert.equal(start.agent, agent);
  assert.ok(crowd.finish(start.ticket, "success", { who: "Ann", way: [1, 2] }));
  assert.ok(!crowd.finish(start.ticket, "success"));
  assert.deepEqual(crowd.tick(16).args(0), { text: "Ann", way: [1, 2] });
});

test("handlers serve properties, and give strings", () => {
  const { crowd, agent } = single(`
    blackboard { name: string  copy: string }
    property label: string  property speed: float
    action Idle  instant Name
    tree T { set label = name; set copy = label; set speed = speed + 1; Name; Idle }`);
  crowd.set(agent, "name", "Ann");
  /** @type {import("treeherd").Value[]} */
  const written = [];
  const set = (/** @type {unknown} */ _, /** @type {import("treeherd").Value} */ value) => {
    written.push(value);
  };
  crowd.tick(16, {
    properties: { label: { get: () => "", set }, speed: { get: () => 2, set } },
    instants: { Name: (call) => call.set("name", "Bob") },
    strings: ["Bob"],
  });
  assert.deepEqual(written, [3, "Ann"]);
  assert.deepEqual([crowd.get(agent, "copy"), crowd.get(agent, "name")], ["Ann", "Bob"]);
});

test("groups, trees, claims and a budget", () => {
  const program = Program.compile(`
    shared { well: handle = none }  event Bitten  action Drink
    tree Sheep { reactive selector { on Bitten { become Wolf }  claim well, 2 { Drink } } }
    tree Wolf { Drink }`);
  const crowd = new Crowd(program, { trees: ["Sheep"] });
  const [sheep, flock] = [crowd.spawnMany(3), crowd.addGroup()];
  crowd.setShared("well", 7);
  crowd.setBudget(2);
  assert.equal(crowd.tick(16).stats.waiting, 1);
  crowd.setBudget(null);
  crowd.tick(16);
  assert.deepEqual(crowd.holders({ handle: 7n }), sheep.slice(0, 2));
  assert.deepEqual(crowd.waiters({ handle: 7 }), sheep.slice(2));

  crowd.setGroup(sheep[1], flock);
  assert.deepEqual([crowd.members(flock), crowd.groupOf(sheep[0])], [[sheep[1]], null]);
  crowd.sendToGroup(flock, "Bitten");
  assert.deepEqual(lines(crowd.tick(16)), ["Abort Drink", "TreeChanged Wolf"]);
  assert.equal(crowd.treeOf(sheep[1]), "Wolf");
});

test("suspensions, restarts and a root's end are listed", () => {
  const { crowd, agent } = single("action Hop tree T { Hop }", { reportEnds: true });
  const after = (/** @type {unknown} */ _) => lines(crowd.tick(16));
  assert.deepEqual(after(null), ["Start Hop"]);
  assert.deepEqual(after(crowd.suspend(agent)), ["Suspend Hop"]);
  assert.deepEqual(after(crowd.resume(agent)), ["Resume Hop"]);
  assert.deepEqual(after(crowd.restart(agent)), ["Abort Hop", "Start Hop"]);
  assert.deepEqual(after(crowd.finishMany(crowd.running("Hop"), "failure")), ["RootFailed "]);
});

test("a rollback and a load bring back what was running", () => {
  const { crowd, agent } = single("action Hop(n: int) tree T { Hop(3); wait 1s }");
  const [start] = crowd.tick(16);
  const [snapshot, save, hash] = [crowd.snapshot(), crowd.save(), crowd.hash()];
  for (const goBack of [() => crowd.restore(snapshot), () => crowd.load(save)]) {
    crowd.despawn(agent);
    assert.notEqual(crowd.hash(), hash);
    goBack();
    assert.equal(crowd.hash(), hash);
    assert.deepEqual([...crowd.listRunning()], [start]);
  }
});

test("agents move to another crowd, with their actions and their references to each other", () => {
  const source = "blackboard { friend: agent } action Hop(to: agent) tree T { Hop(friend) }";
  const [{ crowd, agent: stayer }, { crowd: other, agent: native }] = [
    single(source),
    single(source),
  ];
  const [ann, bob] = crowd.spawnMany(2);
  crowd.setMany([ann, bob], "friend", [bob, stayer]);
  crowd.tick(16);

  const { agents, report } = other.loadAgents(crowd.saveAgents([bob, ann]));
  assert.deepEqual(other.agents(), [native, ...agents]);
  // `native` has the number that `stayer` has in its own crowd.
  assert.deepEqual(
    agents.map((agent) => other.get(agent, "friend")),
    [null, agents[0]],
  );
  assert.match(report.text, /reset key `friend`/);
  const [hop] = other.listRunning([agents[1]]);
  assert.deepEqual(hop.args, { to: agents[0] });
  assert.ok(other.finish(hop.ticket, "success"));
  refuses(() => other.loadAgents(crowd.save()), /a whole crowd/);
});

test("a reload keeps keys, leaves' numbers and the recording", () => {
  const tree = (/** @type {string} */ leaves, /** @type {string} */ body) =>
    `blackboard { hp: int = 9 } ${leaves} tree T { ${body} }`;
  const { crowd, agent } = single(
    tree("action Old action Flee", "when hp > 0 { Old } else { Flee }"),
  );
  crowd.recordAgent(agent);
  crowd.set(agent, "hp", 4);
  const [old] = crowd.tick(16).leaves;
  const edited = tree("action Flee action New", "when hp < 5 { Flee } else { New }");
  const report = crowd.reload(Program.compile(edited));
  assert.match(report.text, /dropped node `Old/);
  assert.ok(
    !report.lossless && report.entries.some((it) => it.name === "hp" && it.fate === "kept"),
  );
  const frame = crowd.tick(16);
  assert.deepEqual(lines(frame), ["Abort Old", "Start Flee"]);
  assert.deepEqual([...frame.leaves], [old, crowd.leafId("Flee")]);

  const recording = new Recording(crowd.recording() ?? assert.fail());
  assert.match(recording.why(slotOf(agent), 1), /started +`Old`/);
  assert.match(recording.whyNot(0, "New"), /hp = 4/);
  assert.ok(recording.page().includes("Flee") && recording.pageData().includes("Flee"));
  assert.match(Recording.emptyPage({ script: "hello()" }), /hello\(\)/);
  crowd.forgetAgent(agent);
  assert.deepEqual(new Recording(crowd.recording() ?? assert.fail()).slots, []);
});
