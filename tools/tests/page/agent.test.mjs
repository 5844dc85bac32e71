// What the page shows of one agent, and the ways to move through it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { example, frame, open, play, press, row, run, text, texts, write } from "./support.mjs";

const steps = readFileSync(example("warrior.scenario"), "utf8").split("\n");
const warrior = play("warrior", example("warrior.bt"), steps);

test("shows states and guards in words, and tells old answers from new", async (t) => {
  const page = await open(t, warrior, "#agent=0&frame=6");
  const rows = await texts(page, ".row");
  assert.deepEqual(
    rows.map((words) => words.replace(/ warrior\.bt:\d+:\d+$/, "")),
    [
      "▶ tree Warrior running since 1",
      "▶ reactive selector running since 1",
      "▶ when has_target true at 3 running since 3",
      "▶ when health < 500 true running since 3",
      "▶ RunAway ● running",
      "■ else when is_angry true at 4 ● aborted",
      "■ CrazyAttack ● aborted",
      "■ else Attack aborted at 4",
      "■ when is_alert true at 2 aborted at 3",
      "■ Alert aborted at 3",
      "■ Patrol aborted at 2",
    ],
  );
});

test("marks the keys that changed, and links the others to their change", async (t) => {
  const page = await open(t, warrior, "#frame=6");
  assert.deepEqual(await texts(page, "#keys tr"), [
    "has_target true at 3",
    "is_alert true at 2",
    "is_angry true at 4",
    "health 500 → 499 ● now",
  ]);
  await page.locator("#keys").getByRole("link", { name: "at 2" }).click();
  assert.equal(await frame(page), "2");
});

test("explains each frame as `why` does", async (t) => {
  const page = await open(t, warrior);
  for (let number = 1; number <= 7; number++) {
    const said = run("treeherd", "why", "warrior.btr", "--agent", "0", "--frame", `${number}`);
    const lines = await texts(page, "#why dd");
    assert.ok(lines.length > 0);
    for (const line of lines) {
      const words = line.replace(/ warrior\.bt:\d+:\d+$/, "");
      assert.ok(said.replaceAll("`", "").includes(words), `${words}\nis not in\n${said}`);
    }
    await press(page, "ArrowRight");
  }
});

test("steps by frame and by wake-up, and stops at the ends", async (t) => {
  const page = await open(t, warrior, "#frame=4");
  const moves = [
    ["Shift+ArrowRight", "6"],
    ["ArrowLeft", "5"],
    ["Shift+ArrowLeft", "4"],
    ["End", "7"],
    ["ArrowRight", "7"],
    ["Shift+ArrowRight", "7"],
    ["Home", "1"],
    ["Shift+ArrowLeft", "1"],
    [".", "2"],
  ];
  for (const [key, expected] of moves) {
    await press(page, key);
    assert.equal(await frame(page), expected, key);
  }
  await page.waitForURL(/#agent=0&frame=2$/);
  await page.evaluate(() => (location.hash = "frame=5"));
  await page.getByText("It last woke in frame 4").waitFor();
});

test("scrubs with the pointer, and goes to a number", async (t) => {
  const page = await open(t, warrior);
  const { x, y, width } = await page.locator("#overview .plot").boundingBox();
  await page.mouse.move(x + width / 2, y + 5);
  await page.mouse.down();
  assert.equal(await frame(page), "4");
  await page.mouse.move(x + width + 5, y + 200);
  await page.mouse.up();
  assert.equal(await frame(page), "7");
  for (const [typed, expected] of [
    ["3", "3"],
    ["soon", "3"],
    ["1,000", "7"],
  ]) {
    await page.fill("#frame", typed);
    await press(page, "Enter");
    assert.equal(await frame(page), expected);
  }
  const marks = await page.getAttribute("#overview .wakes path", "d");
  assert.deepEqual(marks.match(/(?<=M)\d+/g), ["0", "1", "2", "3", "5", "6"]);
});

test("a folded row shows what runs inside, and a link unfolds it", async (t) => {
  const page = await open(t, warrior, "#frame=6");
  await row(page, "when has_target").locator(".twisty").click();
  assert.equal((await texts(page, ".row")).length, 6);
  assert.equal(await text(page, ".inside"), "▶ RunAway");
  await press(page, "ArrowLeft");
  assert.equal(await text(page, ".inside"), "▶ CrazyAttack");
  await press(page, "ArrowRight");
  await page.locator("#why dd", { hasText: "RunAway" }).getByRole("link").first().click();
  assert.match(await text(page, ".row[aria-selected]"), /^▶ RunAway ● running/);
});

test("the tree is worked from the keyboard", async (t) => {
  const page = await open(t, warrior);
  await page.focus("#unfold-all");
  await press(page, "Tab", "ArrowDown", "ArrowRight", "ArrowLeft");
  assert.equal(await row(page, "when has_target").getAttribute("aria-expanded"), "false");
  await press(page, "ArrowDown", "ArrowDown");
  assert.equal(await text(page, ".row:focus .text"), "Alert");
  assert.equal(await frame(page), "1");
  await press(page, "n", "n");
  assert.equal(await frame(page), "3");
  await press(page, "p");
  assert.equal(await frame(page), "2");
});

test("shows events, cooldowns and suspension", async (t) => {
  write(
    "hit.bt",
    `event Hit(damage: int)  action Flinch  action Stand
    tree T { reactive selector { cooldown 1s { on Hit { Flinch } }  Stand } }`,
  );
  const steps = ["tick 100ms", "send Hit(damage: 9)", "tick 100ms", "finish Flinch success"];
  steps.push("tick 100ms", "tick 1s", "suspend", "send Hit(damage: 2)", "tick");
  const page = await open(t, play("hit", "hit.bt", steps), "#frame=2");
  assert.equal(await text(page, "#events tr"), "Hit 1 delivered (damage: 9) ● now");
  await press(page, "ArrowRight");
  assert.equal(await text(page, ".inside"), "cooling until 1.300 s");
  await press(page, "ArrowRight");
  assert.equal(await text(page, ".inside"), "");
  await press(page, "ArrowRight");
  assert.equal(await text(page, "#events tr"), "Hit 1 waiting (damage: 2) ● now");
  assert.match(await text(page, "#moment"), /suspended/);
});

test("an agent that waits for its interval is not called asleep", async (t) => {
  write("slow.bt", "action Stand  tree T every 1h { Stand }");
  const steps = ["tick 1h", "tick", "finish Stand success", "tick"];
  const page = await open(t, play("slow", "slow.bt", steps));
  await press(page, "End");
  assert.match(await text(page, "#moment"), /deferred/);
});

test("fits a phone, and follows the colour scheme", async (t) => {
  const page = await open(t, warrior, "#frame=6", { viewport: { width: 360, height: 700 } });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
});
