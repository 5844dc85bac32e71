// A crowd: the choice of agent, and where the work goes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { example, frame, open, play, press, row, run, text, texts, view } from "./support.mjs";

const workload = "--agents 50 --frames 120 --churn 0.1 --finish 0.1 --record-agents 3,9";
run("treeherd", "bench", example("village.bt"), ...workload.split(" "), "--record", "village.btr");
const village = view("village");

test("changes agent, and keeps the frame", async (t) => {
  const page = await open(t, village, "#agent=9&frame=100");
  assert.match(await text(page, "#why"), /^Agent 9: /);
  await page.selectOption("#agent", "3");
  assert.match(await text(page, "#why"), /^Agent 3: /);
  await page.waitForURL(/#agent=3&frame=100$/);
});

test("going back gives the pages that going forward gave", async (t) => {
  const page = await open(t, village, "#agent=3");
  await page.click("#fold-subtrees");
  await row(page, "tree Routine").locator(".twisty").click();
  const [forwards, backwards] = await page.evaluate(() => {
    const walk = (key) =>
      Array.from({ length: 150 }, () => {
        const seen = ["nav", "main"].map((part) => document.querySelector(part).innerHTML).join();
        document.dispatchEvent(new KeyboardEvent("keydown", { key }));
        return seen;
      });
    return [walk("ArrowRight"), walk("ArrowLeft").reverse()];
  });
  assert.equal(new Set(forwards).size, 150);
  assert.equal(
    forwards.findIndex((seen, index) => seen !== backwards[index]),
    -1,
  );
});

test("counts visits, causes and ticks", async (t) => {
  const steps = ["tick", "set is_alert = true", "tick", "tick", "set is_alert = false", "tick"];
  const page = await open(t, play("alert", example("warrior.bt"), steps));
  await page.getByRole("button", { name: "Crowd" }).click();
  assert.match(await text(page, "#work"), /^3 ticks in 4 frames\./);
  assert.equal((await texts(page, "#causes tr"))[0], "the key is_alert 2 66.7%");
  const visits = (words) => row(page, words).locator(".state").textContent();
  assert.deepEqual(await Promise.all(["RunAway", "Alert", "Patrol"].map(visits)), [
    "0 visits",
    "1 visit",
    "2 visits",
  ]);
  const alone = parseInt(await visits("when is_alert"), 10);
  await row(page, "when is_alert").dblclick();
  assert.equal(await visits("when is_alert"), `${alone + 1} visits`);

  await press(page, "ArrowRight", "ArrowRight");
  assert.equal(await frame(page), "3");
  assert.match(await text(page, "#moment"), /0 ticks in the crowd/);
  await page.waitForURL(/view=crowd$/);
});
