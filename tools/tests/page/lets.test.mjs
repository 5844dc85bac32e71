// Lets, by name and with their values.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open, play, press, text, texts, write } from "./support.mjs";

write(
  "guard.bt",
  `
  blackboard { pos: vec2  target_pos: vec2 = [30, 0]  sight: float = 10  name: string }
  action Chase  action Patrol
  /// <i>How far.</i>
  let dist = distance(pos, target_pos)
  let called(text: string) = name == text
  let sees = dist < sight && !called("<b>")
  tree Guard { when sees { Chase } else { Patrol } }`,
);
const guard = play("guard", "guard.bt", ["tick", "set target_pos = vec2(3, 4)", "tick"]);

test("a let has its name in the tree, and its value in each frame", async (t) => {
  const page = await open(t, guard, "#agent=0&frame=1");
  assert.equal((await texts(page, ".row .text"))[1], "when sees");
  assert.match(
    await text(page, "#why"),
    /sees is false, as dist < sight is false \(dist = 30.0, pos = /,
  );
  assert.deepEqual(await texts(page, "#lets .value"), ["30.0", "false", "false"]);
  await press(page, "ArrowRight");
  assert.deepEqual(await texts(page, "#lets .value"), ["30.0 → 5.0", "false", "false → true"]);
});

test("its name, meaning and documentation stay text", async (t) => {
  const page = await open(t, guard, "#agent=0&frame=1");
  assert.deepEqual(await texts(page, "#lets th"), [
    "dist = length(pos - target_pos)",
    'called("<b>") = name == "<b>"',
    'sees = dist < sight && !called("<b>")',
  ]);
  assert.match(await page.getAttribute("#lets th", "title"), /<i>How far.<\/i>$/);
});
