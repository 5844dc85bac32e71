// Agents that act together: links between them, and a crowd of several trees.

import assert from "node:assert/strict";
import { test } from "node:test";
import { frame, open, play, text, texts, write } from "./support.mjs";

write(
  "outbreak.bt",
  `
  blackboard { victim: agent  hp: int = 9 }  group { calm: bool }
  event Bitten  action Stroll  action Shamble
  tree Civilian { when Bitten { become Zombie } else { Stroll } }
  tree Zombie { when victim.hp > 0 { send Bitten to victim  Shamble } else { running } }`,
);
const outbreak = play("outbreak", "outbreak.bt", [
  "spawn ann",
  "spawn zed as Zombie",
  "group horde",
  "join zed horde",
  "tick",
  "zed: set victim = ann",
  "tick",
  "tick",
  "tick",
]);

test("each tree is a root, and nothing that joins them is shown", async (t) => {
  const page = await open(t, outbreak, "#agent=0&frame=4");
  assert.equal(await text(page, "#title"), "Civilian, Zombie");
  assert.deepEqual(await texts(page, '.row[aria-level="1"] .text'), [
    "tree Civilian",
    "tree Zombie",
  ]);
  assert.doesNotMatch(await text(page, "body"), /#tree/);
  assert.match(await text(page, "#keys"), /its tree Zombie/);
});

test("a cause links to the agent that it came from, in the frame that it acted", async (t) => {
  const page = await open(t, outbreak, "#agent=0&frame=3");
  assert.match(await text(page, "#why"), /^Agent 0 \(ann\): woke woke Bitten arrived, from zed/);
  await page
    .locator("#why")
    .getByText(/→\szed/)
    .click();
  assert.equal(await frame(page), "2");
  assert.match(await text(page, "#why"), /^Agent 1 \(zed\): woke/);
  assert.match(await text(page, "#keys"), /its group horde .*victim\.hp remote 9/);
});
