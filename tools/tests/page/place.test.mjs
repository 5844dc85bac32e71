// Keeping one's place: small windows, the focus, the address, and the way to each abort.

import assert from "node:assert/strict";
import { test } from "node:test";
import { frame, isInSight, open, play, press, row, text, texts, write } from "./support.mjs";

const jobs = Array.from(
  { length: 30 },
  (_, job) => `when job == ${job} { Work(${job})  Rest(${job}) }`,
);
write(
  "jobs.bt",
  `blackboard { job: int }  event Again  action Work(job: int)  action Rest(job: int)
  tree T { restart_on Again { reactive selector { ${jobs.join("\n")} } } }`,
);
const shift = play("shift", "jobs.bt", [
  "tick",
  "tick",
  "set job = 29",
  "tick",
  "tick",
  "send Again",
  "tick",
  "finish Work success",
  "tick",
  "tick",
]);
const SIZES = [
  { width: 1280, height: 800 },
  { width: 390, height: 844 },
  { width: 640, height: 400 },
];

for (const viewport of SIZES) {
  test(`nothing is covered or cut off at ${viewport.width}×${viewport.height}`, async (t) => {
    const page = await open(t, shift, "#frame=7", { viewport });
    const state = row(page, "Work(job: 29)").locator(".state");
    assert.equal(await state.textContent(), "succeeded at 6");
    await row(page, "Work(job: 29)").focus();
    assert.ok(await isInSight(state));
    for (const key of [...Array(14).fill("ArrowUp"), "Home", "End"]) {
      await press(page, key);
      assert.ok(await isInSight(page.locator(".row:focus")), key);
    }
    for (const link of await page.locator("#why-pane a").all()) {
      await link.focus();
      assert.ok(await isInSight(link));
    }
    assert.ok(await isInSight(page.locator("#overview")));
    const { scrollWidth: width, scrollHeight: height } = await page.evaluate(() => {
      const { scrollWidth, scrollHeight } = document.documentElement;
      return { scrollWidth, scrollHeight };
    });
    assert.deepEqual({ width, height }, viewport);
  });
}

test("aborts are marked, and a key or a button goes to the aborted node", async (t) => {
  const page = await open(t, shift);
  const marks = await page.getAttribute("#overview .aborts path", "d");
  assert.deepEqual(marks.match(/(?<=M)\d+/g), ["2", "4"]);
  const selected = page.locator(".row[aria-selected]");
  const isAt = async (number, words) => {
    assert.equal(await frame(page), number);
    assert.match(await text(page, ".row[aria-selected]"), words);
    assert.ok(await isInSight(selected));
  };
  await row(page, "when job == 0").locator(".twisty").click();
  await press(page, "a");
  await isAt("3", /^■ Work\(job: 0\) ● aborted /);
  await page.getByRole("button", { name: "Next abort" }).click();
  await isAt("5", /^▶ Work\(job: 29\) ● aborted, then running /);
  await press(page, "Shift+A");
  await isAt("3", /Work\(job: 0\)/);
  await press(page, "End");
  assert.equal(
    await row(page, "when job == 29").locator(".state").textContent(),
    "running since 5",
  );
});

test("a node that ends and is entered again in one frame shows both", async (t) => {
  write("loop.bt", "action Hop  tree T { repeat { Hop } }");
  const steps = ["tick", "restart", "tick", "finish Hop success", "tick"];
  const page = await open(t, play("loop", "loop.bt", steps), "#frame=2");
  const state = () => row(page, "Hop").locator(".state").textContent();
  assert.equal(await state(), "● aborted, then running");
  await press(page, "ArrowRight");
  assert.equal(await state(), "● succeeded, then running");
});

test("the selected node stays in sight, and with none Follow goes to what runs", async (t) => {
  const page = await open(t, shift);
  await row(page, "Work(job: 0)").click();
  for (const key of ["n", "ArrowRight", "p", "p", "End"]) {
    await press(page, key);
    assert.ok(await isInSight(row(page, "Work(job: 0)")), key);
  }
  await press(page, "Escape", "ArrowLeft");
  assert.ok(await isInSight(row(page, "Rest(job: 29)")));
});

test("the keys go on stepping after a click on a row or a link, and after Enter", async (t) => {
  const page = await open(t, shift);
  await page.fill("#frame", "2");
  await row(page, "Work(job: 0)").click();
  await press(page, "p");
  assert.equal(await frame(page), "1");
  await page.locator("#why a").last().click();
  await press(page, "ArrowRight");
  assert.equal(await frame(page), "2");
  await row(page, "Work(job: 0)").focus();
  await row(page, "when job == 0").click();
  await press(page, "ArrowRight");
  assert.equal(await frame(page), "3");
  await page.fill("#frame", "5");
  await press(page, "Enter", "ArrowRight");
  assert.equal(await frame(page), "6");
  await page.locator("#why a").last().press("Enter");
  assert.equal(await page.locator(".row:focus").count(), 1);
});

test("the address keeps the selected node", async (t) => {
  const page = await open(t, shift);
  await row(page, "Rest(job: 20)").click();
  await page.waitForURL(/#agent=0&frame=1&node=\d+$/);
  await page.reload();
  assert.deepEqual(await texts(page, ".row[aria-selected] .text"), ["Rest(job: 20)"]);
  assert.ok(await isInSight(row(page, "Rest(job: 20)")));
});

test("an address that asks for what is not there is told so", async (t) => {
  const page = await open(t, shift, "#agent=42");
  assert.equal(await text(page, "#notice"), "Agent 42 is not in the recording.");
  assert.equal(await text(page, "#why"), "No frame of agent 42 was recorded.");
  assert.deepEqual(await texts(page, ".row.running"), []);
  await page.selectOption("#agent", "0");
  assert.equal(await text(page, "#notice"), "");
  for (const [fragment, notice] of [
    ["frame=99", "Frame 99 is not in the recording. This is the nearest."],
    ["node=999", "The tree has no node 999."],
    ["agent=bob", "The agent in the address is not a number."],
  ]) {
    await page.evaluate((hash) => location.assign(hash), `#${fragment}`);
    await page.getByText(notice).waitFor();
  }
});
