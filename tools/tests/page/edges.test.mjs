// Recordings with little in them, and names that try to be markup.

import assert from "node:assert/strict";
import { test } from "node:test";
import { example, frame, open, play, press, run, text, texts, view, write } from "./support.mjs";

run("odd-recordings");

test("a recording of no frames still shows its tree", async (t) => {
  const page = await open(t, view("empty"));
  await press(page, "ArrowRight", "End", "n");
  assert.equal(await text(page, "#work"), "No frame was recorded.");
  assert.equal((await texts(page, ".row")).length, 11);
  assert.ok(await page.isHidden("#timeline"));
});

test("a recording of no agents opens on the crowd", async (t) => {
  const page = await open(t, view("unchosen"), "#agent=1");
  assert.equal(await text(page, "#summary"), "3 agents, none recorded · 4 frames");
  assert.ok(await page.isDisabled("#show-agent"));
  assert.match(await text(page, "#moment"), /3 ticks in the crowd/);
});

test("a crowd that was not counted says so, and shows no visits", async (t) => {
  const page = await open(t, view("uncounted"));
  await page.getByRole("button", { name: "Crowd" }).click();
  assert.match(await text(page, "#work"), /^1 tick in 2 frames\..* were not counted/);
  assert.doesNotMatch((await texts(page, ".row")).join(), /visit/);
});

test("counts from a sample are called estimates", async (t) => {
  const page = await open(t, view("sampled"));
  assert.match(
    await text(page, "#work"),
    /are estimates \(≈\), from a sample of the agents in 2 frames/,
  );
  assert.match(await text(page, ".row.visited .state"), /^≈ [\d,]+ visits/);
  assert.match(await text(page, "#causes .figure"), /^≈ [\d,]+/);
});

test("an agent may begin late, leave early, or have no frame at all", async (t) => {
  const page = await open(t, view("late"), "#frame=soon");
  assert.equal(await frame(page), "10000000000000005");
  assert.equal((await texts(page, ".row.running .text")).at(-1), "Patrol");
  assert.match(await text(page, "#why"), /Patrol, since before frame 10000000000000005/);
  await press(page, "ArrowLeft");
  assert.equal(
    await text(page, "#why"),
    "The history of agent 1 begins at frame 10000000000000005",
  );
  assert.deepEqual(await texts(page, ".row.running"), []);
  await press(page, "End");
  assert.match(await text(page, "#moment"), /vacant/);
  assert.equal((await texts(page, "#keys tr")).at(-1), "health –");
  await page.selectOption("#agent", "2");
  assert.equal(await text(page, "#why"), "No frame of agent 2 was recorded.");
});

test("a stripped program has links, but no positions", async (t) => {
  run("treeherd", "compile", example("warrior.bt"), "--strip", "-o", "bare.btc");
  const page = await open(t, play("bare", "bare.btc", ["tick"]));
  await page.locator("#why dd", { hasText: "Patrol" }).getByRole("link").first().click();
  assert.equal(await text(page, ".row[aria-selected]"), "▶ Patrol ● running");
});

test("names and strings stay text", async (t) => {
  const markup = "</script><!--<script><b id=planted>&amp;`{{script}}`$&";
  const [hostile, shown] = [`${markup}\u2028\u202e`, `${markup}\\u{2028}\\u{202e}`];
  const file = "<b id=planted>\u202e.bt";
  write(
    file,
    `blackboard { 名: string }  event Told(news: string)  action Say(words: string)
    tree 巡逻 { when 名 != "" {
      /// ${markup}
      Say("${markup}\\u{2028}\\u{202e}")
    } }`,
  );
  const steps = ["tick", `set 名 = "${hostile}"`, `send Told(news: "${hostile}")`, "tick"];
  const page = await open(t, play("hostile", file, steps), "#frame=2");
  assert.equal(await page.title(), "巡逻 · Treeherd");
  assert.equal((await texts(page, ".text")).at(-1), `Say(words: "${shown}")`);
  assert.match(await text(page, ".place"), /^<b id=planted>\\u\{202e\}\.bt:2:/);
  for (const part of ["#keys", "#events", "#why"]) {
    assert.ok((await text(page, part)).includes(`"${shown}"`), part);
  }
  assert.equal(await page.locator("#planted").count(), 0);
  assert.doesNotMatch(await page.content(), /[\u2028\u202e]/);
});

test("its policy allows nothing from outside", async (t) => {
  const page = await open(t, view("empty"));
  const policy = await page.getAttribute("meta[http-equiv=Content-Security-Policy]", "content");
  assert.match(policy, /^default-src 'none';/);
  assert.doesNotMatch(policy, /\*|'self'|https?:|file:/);
});
