// A page that is given new data while it is open, by a script that also adds controls to it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { frame, open, pathOf, press, row, run, text, texts } from "./support.mjs";

run("odd-recordings");

/** Gives the page the 150 frames up to `last`. The program is reloaded before frame 401. */
const feed = (page, last) =>
  page.evaluate(
    (json) => viewer.load(JSON.parse(json)),
    readFileSync(pathOf(`fed-${last}.json`), "utf8"),
  );

async function openFed(t, fragment, options) {
  const page = await open(t, pathOf("fed.html"), fragment, options);
  assert.equal(await text(page, "#notice"), "Waiting for a recording.");
  await press(page, "ArrowLeft", "n", "a", "End");
  await feed(page, 200);
  return page;
}

test("follows the latest frame until one steps back, and again after End", async (t) => {
  const page = await openFed(t, "#token=kept");
  assert.equal(await frame(page), "200");
  assert.equal(await page.getAttribute("#latest", "aria-pressed"), "true");
  await press(page, "ArrowLeft");
  await feed(page, 230);
  assert.equal(await frame(page), "199");
  assert.equal(await page.getAttribute("#latest", "aria-pressed"), "false");
  await page.waitForURL(/#token=kept&agent=0&frame=199$/);

  await feed(page, 400);
  assert.equal(await frame(page), "251");
  assert.equal(
    await text(page, "#notice"),
    "Frame 199 is not in the recording. This is the nearest.",
  );
  await press(page, "End");
  await feed(page, 410);
  assert.deepEqual([await frame(page), await text(page, "#notice")], ["410", ""]);
  await page.waitForURL(/#token=kept&agent=0$/);
});

test("new data leaves the tree, the panes and the focus as they are", async (t) => {
  const page = await openFed(t, "#agent=1&frame=190", { viewport: { width: 640, height: 330 } });
  await row(page, "when has_target").locator(".twisty").click();
  await row(page, "Patrol").click();
  await page.locator("#why a").first().focus();
  const changes = await page.evaluateHandle(() => {
    const targets = [];
    const observer = new MutationObserver((records) =>
      targets.push(...records.map((it) => it.target.outerHTML)),
    );
    observer.observe(document.querySelector("main"), { subtree: true, childList: true });
    return targets;
  });
  await page.locator("#tree").evaluate((tree) => tree.scrollTo(0, 3));
  const before = await text(page, "main");
  await feed(page, 230);
  assert.equal(await text(page, "main"), before);
  assert.deepEqual(await changes.jsonValue(), []);
  assert.equal(await page.locator("#why a:focus").count(), 1);
  assert.equal(await page.locator("#tree").evaluate((tree) => tree.scrollTop), 3);
  assert.equal(await page.inputValue("#agent"), "1");
});

test("what is being typed is neither replaced nor taken for a key", async (t) => {
  const page = await openFed(t);
  await page.getByLabel("health").pressSequentially("an,");
  await page.fill("#frame", "1");
  await feed(page, 230);
  await press(page, "9", "5", "Enter");
  assert.deepEqual(
    [await page.getByLabel("health").inputValue(), await frame(page)],
    ["an,", "195"],
  );
});

test("the timeline stands still under a drag", async (t) => {
  const page = await openFed(t);
  const { x, y, width } = await page.locator("#overview .plot").boundingBox();
  const pointAt = (number) => page.mouse.move(x + ((number - 50.5) / 150) * width, y + 5);
  await pointAt(120);
  await page.mouse.down();
  await feed(page, 230);
  await pointAt(121);
  assert.deepEqual([await frame(page), await text(page, "#overview .axis")], ["121", "51 200"]);
  await page.mouse.up();
  assert.deepEqual([await frame(page), await text(page, "#overview .axis")], ["121", "81 230"]);
});

test("an agent and a frame can be asked for before they arrive", async (t) => {
  const page = await openFed(t);
  await page.evaluate(() => [viewer.choose(2), viewer.goTo("220")]);
  assert.match(await text(page, "#notice"), /^Agent 2 is not in the recording\. Frame 220 is not/);
  await feed(page, 230);
  assert.deepEqual([await frame(page), await text(page, "#notice")], ["220", ""]);
  assert.match(await text(page, "#why"), /^Agent 2: /);
});

test("the crowd's rankings move on, and keep the focus", async (t) => {
  const page = await openFed(t, "#view=crowd");
  await page.locator("#busiest a").first().focus();
  const before = await texts(page, "#busiest tr");
  await feed(page, 400);
  const after = await texts(page, "#busiest tr");
  assert.notEqual(after[0], before[0]);
  assert.equal(await page.locator("#busiest a:focus").count(), 1);
});

test("added controls are only offered for the program that the game runs", async (t) => {
  const page = await openFed(t);
  await row(page, "RunAway").click();
  const controls = () => page.locator(".hook > :visible").count();
  await feed(page, 410);
  assert.match(await text(page, "#selection"), /^RunAway Break at \d+/);
  assert.equal(await controls(), 5);
  await press(page, "[", "ArrowLeft");
  assert.deepEqual([await frame(page), await controls()], ["400", 0]);
});
