// Over 500 nodes, and 10,000 frames with a wake-up in each.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { frame, isInSight, open, play, press, text, texts, write } from "./support.mjs";

const [SQUADS, JOBS, FRAMES] = [24, 10, 10_000];
const each = (length, item) => Array.from({ length }, (_, index) => item(index));
const job = (number) => (number * 37) % (SQUADS * JOBS);

const branch = (index) => `when job % ${JOBS} == ${index} { Work(squad, ${index}) }`;
write(
  "big.bt",
  `blackboard { job: int }  action Work(squad: int, task: int)
  tree Big { reactive selector {
    ${each(SQUADS, (index) => `when job / ${JOBS} == ${index} { Squad(${index}) }`).join("\n")}
  } }
  tree Squad(squad: int) { reactive selector { ${each(JOBS, branch).join("\n")} } }`,
);
const big = play(
  "big",
  "big.bt",
  each(FRAMES, (index) => `set job = ${job(index + 1)}\ntick`),
);

test("the file takes a few hundred bytes a wake-up", () => {
  assert.ok(statSync(big).size < 300 * FRAMES, `${statSync(big).size} bytes`);
});

test("any frame shows its action, scrolled into sight", async (t) => {
  const page = await open(t, big);
  assert.ok((await texts(page, ".row")).length > 500);
  await press(page, "End");
  for (const number of [10_000, 9_900, 9_800]) {
    assert.equal(await frame(page), `${number}`);
    const action = `Work(squad: ${Math.floor(job(number) / JOBS)}, task: ${job(number) % JOBS})`;
    assert.equal(await text(page, ".row.running .leaf"), action);
    assert.ok(await isInSight(page.locator(".row.running .leaf")));
    const { y } = await page.locator(".row.running .leaf").boundingBox();
    assert.ok(y > 150 && y < 700, `at ${y}`);
    await page.press("#overview", "PageDown");
  }
});

test("idle branches fold as the frames go by, until one is folded by hand", async (t) => {
  const page = await open(t, big, "#frame=9000");
  await page.getByLabel("Fold idle").check();
  assert.ok((await texts(page, ".row")).length < 70);
  await press(page, "ArrowRight");
  assert.deepEqual(await texts(page, ".row.now:is(.running, .aborted) .leaf"), [
    "Work(squad: 12, task: 0)",
    "Work(squad: 15, task: 7)",
  ]);
  await page.locator(".twisty").first().click();
  assert.equal(await page.isChecked("#fold-idle"), false);
  assert.equal(await text(page, ".inside"), "▶ Work(squad: 15, task: 7)");
});

test("a step touches only the rows that change", async (t) => {
  const page = await open(t, big, "#frame=9950");
  const { most, elements } = await page.evaluate(() => {
    const observer = new MutationObserver(() => {});
    observer.observe(document.body, { subtree: true, childList: true, attributes: true });
    const touched = ["ArrowRight", "ArrowLeft"].flatMap((key) =>
      Array.from({ length: 20 }, () => {
        document.dispatchEvent(new KeyboardEvent("keydown", { key }));
        return new Set(observer.takeRecords().map(({ target }) => target.closest(".row") ?? target))
          .size;
      }),
    );
    return { most: Math.max(...touched), elements: document.querySelectorAll("nav *").length };
  });
  // The guards that one tick asks and those of the tick before, their actions, and the panes.
  assert.ok(most > 5 && most < 2 * (SQUADS + JOBS) + 25, `${most} touched`);
  assert.ok(elements < 1000, `${elements} elements in the timeline`);
});
