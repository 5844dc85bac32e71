import assert from "node:assert/strict";
import test from "node:test";
import {
  look,
  newPage,
  open,
  playUntil,
  playUntilAll,
  see,
  setCost,
  site,
  write,
} from "./support.mjs";

const WORLD = 'import "world.bt"\n';

test("an edit changes the units' ways, and keeps their places and keys", async (t) => {
  const page = await open(t);
  const counter = (/** @type {string} */ tree, /** @type {string} */ body) =>
    `${WORLD}blackboard { n: int }\ntree ${tree} { ${body} }
    tree Unused { blackboard { own: int }  set own = 1 }`;
  await write(page, counter("A", "set n = 7  Paint(Colour.Purple)  running"));
  await see(page, "#status", "Starling is gone");
  await playUntilAll(page, "purple");
  const before = await look(page);

  const blueIfKept = "repeat { if n == 7 { Paint(Colour.Blue) } else { failure }  wait 1s }";
  await write(page, counter("A", blueIfKept));
  await see(page, "#status", /Reloaded.*dropped node/);
  await playUntilAll(page, "blue");

  await write(page, counter("B", blueIfKept.replace("Blue", "Pink")));
  await see(page, "#status", "Each kept its place and n.");
  await playUntilAll(page, "pink");
  assert.equal((await look(page)).places, before.places);

  await write(page, counter("B", blueIfKept).replace("int", "long"));
  await see(page, "#status", /reset key n/);
  await page.click("#restart");
  await see(page, "#status", "Every unit begins in B");
  assert.notEqual((await look(page)).places, before.places);
});

test("a broken edit leaves the last good tree running", async (t) => {
  const page = await open(t);
  await write(page, "tree {");
  await see(page, "#status", "expected");
  await page.keyboard.insertText(" ".repeat(500_000));
  await see(page, "#status", "at most 500,000 characters");
  await see(page, "#status", "The last good tree runs on");
  const before = await look(page);
  await playUntil(page, ({ green }) => green !== before.colours.green);
});

test("what the game does not know has a stand-in and a note", async (t) => {
  const page = await open(t);
  await write(
    page,
    `enum Colour { Teal }  instant Paint(colour: Colour)  blackboard { pos: int }
    action MoveTo(place: vec3)  instant Shout  condition Sees  property hp: int
    tree T { not { Sees }  Shout  set hp = 3  MoveTo([1, 2, 3])  check hp + pos == 3
      Paint(Colour.Teal)  running }`,
  );
  for (const note of [/pos is not the game's/, /MoveTo is not the game's/, /Sees is unknown/]) {
    await see(page, "#status", note);
  }
  await playUntil(page, ({ teal }) => teal);

  // The property keeps a string that the next text does not have.
  const named = (/** @type {string} */ body) =>
    `${WORLD}property name: string  blackboard { copy: string }  tree T { repeat { ${body} wait 1s } }`;
  await write(page, named('set name = "Ann"  Paint(Colour.Red)'));
  await see(page, "#status", "name is unknown");
  await playUntilAll(page, "red");
  await write(page, named("set copy = name  Paint(Colour.Pink)"));
  await playUntilAll(page, "pink");
});

test("a tree that faults or is slow says so, and an edit mends it", async (t) => {
  const page = await open(t);
  await write(page, `${WORLD}blackboard { all: list<vec2, 2> }  tree T { MoveTo(all[1]) }`);
  await see(page, "#status", "begins T");
  await page.click("#step");
  await see(page, "#trouble", "A tree has a fault");
  await write(page, "blackboard { n: int }  tree T { loop { set n += 1 } }");
  await see(page, "#status", "Reloaded");
  await setCost(page, 100);
  await page.click("#pause");
  await see(page, "#trouble", "wait for a turn");
  await page.click("#pause");
  await setCost(page, 0);
  await write(page, `${WORLD}tree T { Paint(Colour.Green)  running }`);
  await see(page, "#status", "dropped key n");
  await playUntilAll(page, "green");
  assert.equal(await page.textContent("#trouble"), "");
});

test("a chosen unit is marked and explained until it dies and its slot is reused", async (t) => {
  const page = await open(t);
  const mortal = (/** @type {string} */ test) =>
    `${WORLD}tree T { when ${test} { Die } else { Orbit(home) } }`;
  await write(page, mortal("time < 0"));
  await see(page, "#status", "begins T");
  await page.focus("canvas");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await page.locator("#mark").waitFor();
  const replay = page.frameLocator("#replay");
  await replay.getByRole("treeitem").filter({ hasText: "Orbit" }).waitFor();

  await write(page, mortal("time > 0"));
  await see(page, "#status", "Reloaded");
  await page.click("#why-tab");
  await page.click("#pause");
  await see(page, "#why-note", "has died");
  await page.click("#pause");
  assert.ok(await page.isHidden("#mark"));
  await see(page, "#units", "20,000");

  await write(page, `${mortal("time < 0")}  action Unknown`);
  await see(page, "#status", "Unknown is unknown");
  await page.click("canvas");
  await page.locator("#mark").waitFor();
  assert.equal(await page.textContent("#why-note"), "");
});

test("a game that does not answer is stopped, and Restart begins it again", async (t) => {
  const page = await newPage(t);
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt("2000-01-01");
  await page
    .context()
    .route("**/worker.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }), {
      times: 1,
    });
  await page.goto(site);
  await see(page, "#editor", "Starling");
  await page.clock.fastForward(7999);
  assert.equal(await page.textContent("#trouble"), "");
  await page.clock.fastForward(1);
  await see(page, "#trouble", "took more than 8 seconds");
  await page.click("#restart");
  await see(page, "#units", "20,000");
  await page.clock.fastForward(9000);
  assert.equal(await page.textContent("#trouble"), "");
});
