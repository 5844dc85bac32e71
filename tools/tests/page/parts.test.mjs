// Recordings that go on through reloads, loads, rollbacks, despawns and budgets.

import assert from "node:assert/strict";
import { test } from "node:test";
import { frame, open, play, press, row, run, text, texts, view, write } from "./support.mjs";

run("odd-recordings");

write(
  "first.bt",
  `blackboard { hp: int = 9  old: bool }  action Flee  action Hide  action Nap  action Walk
  tree T { reactive selector { when hp < 5 { Flee  Hide }  when old { Nap }  Walk } }`,
);
write(
  "second.bt",
  `blackboard { fresh: bool  hp: int = 9 }  action Flee  action Hide  action Sing  action Walk
  tree T { reactive selector { if fresh { Sing }  when hp < 3 { Flee  Hide }  timeout 9s { Walk } } }`,
);
const edited = play("edited", "first.bt", [
  "tick",
  "set hp = 4",
  "tick",
  "tick",
  "reload second.bt",
  "tick",
  "save camp.save",
  "set fresh = true",
  "tick",
  "load camp.save",
  "tick",
  "tick",
]);

test("each frame has the tree, keys and why of its own program", async (t) => {
  const page = await open(t, edited, "#frame=3");
  assert.deepEqual(await texts(page, ".row .leaf"), ["Flee", "Hide", "Nap", "Walk"]);
  assert.deepEqual(await texts(page, "#keys tr"), ["hp 4 at 2", "old false"]);
  assert.match(await text(page, "#why"), /Flee.* first\.bt:2:/);
  await press(page, "ArrowRight");
  assert.deepEqual(await texts(page, ".row .leaf"), ["Sing", "Flee", "Hide", "Walk"]);
  assert.deepEqual(await texts(page, "#keys tr"), ["fresh false", "hp 4"]);
  assert.match(await text(page, "#why"), /Walk second\.bt:2:/);
  await page.click("#show-crowd");
  assert.match(await text(page, "#work"), /frames 4 to 7: /);
});

test("the timeline spans them all, and marks each reload and load", async (t) => {
  const page = await open(t, edited);
  assert.equal(await text(page, "#overview .axis"), "1 7");
  assert.deepEqual(await texts(page, "#overview .break"), ["reload", "load"]);
  await press(page, "]");
  assert.match(await text(page, "#moment"), /after a reload/);
  await press(page, "]", "]");
  assert.equal(await frame(page), "6");
  assert.match(await text(page, "#moment"), /after a load/);
  await press(page, "[");
  assert.equal(await frame(page), "4");
});

test("the selection and the folds carry across a reload, and back", async (t) => {
  const page = await open(t, edited, "#frame=1");
  const selected = () => text(page, ".row[aria-selected] .text");
  await row(page, "when hp < 5").locator(".twisty").click();
  await row(page, "Walk").click();
  await press(page, "n", "n");
  assert.deepEqual([await frame(page), await selected()], ["4", "Walk"]);
  assert.deepEqual(await texts(page, '.row[aria-expanded="false"] .text'), ["when hp < 3"]);
  await row(page, "Sing").click();
  await press(page, "Home");
  assert.equal(await selected(), "");
  await press(page, "End");
  assert.equal(await selected(), "Sing");
});

test("an agent waits for the budget, and a rollback is marked", async (t) => {
  const page = await open(t, view("budgeted"));
  assert.match(await text(page, "#moment"), /deferred/);
  assert.match(await text(page, "#why"), /waiting for room in the crowd's budget/);
  await press(page, "Shift+ArrowRight");
  assert.deepEqual([await frame(page), await text(page, ".row.running .leaf")], ["3", "Patrol"]);
  await press(page, "]");
  assert.match(await text(page, "#moment"), /after a rollback · 0\.500 s/);
  assert.equal(await frame(page), "7");
});

test("a slot's next agent has nothing of the last one's", async (t) => {
  const steps = [
    "spawn ann",
    "tick",
    "ann: set hp = 1",
    "tick",
    "despawn ann",
    "tick",
    "spawn bob",
    "tick",
  ];
  const page = await open(t, play("reused", "first.bt", steps), "#frame=3");
  assert.match(await page.textContent("#agent"), /^Agent 0 \(ann, bob\)/);
  assert.match(await text(page, "#moment"), /vacant/);
  assert.deepEqual(await texts(page, ".row .state"), []);
  await press(page, "ArrowRight");
  assert.match(await text(page, "#why"), /^Agent 0 \(bob\): woke/);
  assert.equal(await text(page, ".row.running .leaf"), "Walk");
  assert.deepEqual(await texts(page, ".row.aborted"), []);
  assert.equal((await texts(page, "#keys .value"))[0], "9");
});
