// Stopping a running game, and keeping up with what it does meanwhile.

import assert from "node:assert/strict";
import { test } from "node:test";
import { click, debug, KEEP, runs, setBreakpoint, shows } from "./live_support.mjs";
import { frame, press, row, text, write } from "./support.mjs";

const reaches = (page, number) =>
  page.waitForFunction((number) => Number(byId("frame").value) >= number, number);

test("a breakpoint pauses the game and shows its agent, frame and node", async (test) => {
  const { page, game } = await debug(test);
  await setBreakpoint(page, "Flee", { test: "health < 100" });
  await shows(page, "#breakpoints", /^Any agent enters Flee if health < 100/);
  await press(page, "Escape");
  await game.order("health 7 300");
  await game.order("health 123 50");

  await shows(page, "#message", /^Agent 123 entered Flee in frame \d+\.$/);
  const hit = Number(/frame (\d+)/.exec(await text(page, "#message"))[1]);
  assert.equal(await text(page, "#pace"), "Paused");
  assert.equal(await frame(page), String(hit));
  assert.equal(await text(page, "[aria-selected][data-breakpoint] .text"), "Flee");
  assert.match(await text(page, "#why"), /Agent 123.*is true \(health = 50\).*started Flee/);

  await press(page, "s", "s");
  await reaches(page, hit + 2);
  await press(page, ",");
  await page.waitForURL(new RegExp(`frame=${hit + 1}`));
  await page.reload();
  await shows(page, "#why", /^Agent 123\b/);
  assert.equal(await frame(page), String(hit + 1));
  await shows(page, "#breakpoints", /health < 100 1 hit/);
  await press(page, "End");
  assert.equal(await frame(page), String(hit + 2));

  await click(page, /^Clear/);
  await setBreakpoint(page, "Flee", { who: "this", on: "aborts" });
  await shows(page, "#breakpoints", /^Agent 123 aborts Flee ✕$/);
  await click(page, "Go on");
  await shows(page, "#pace", /Running/);
  await game.order("health 7 1000");
  await game.order("health 123 1000");
  await shows(page, "#message", /^Agent 123 aborted Flee/);

  await game.order("ignore-pause");
  await shows(page, "#trouble", /The game does not pause/);
});

test("breakpoints outlast reloads, loads, rollbacks and restarts", async (test) => {
  const { page, game, command, startGame, startDebugger } = await debug(test);
  await setBreakpoint(page, "Flee");
  await setBreakpoint(page, "Muster");
  const changed = KEEP.replace("when alarm { Muster }", "");
  write("changed.bt", changed.replace("when health", "when health < 0 { Peck }\nwhen health"));
  await game.order("reload changed.bt");
  await shows(page, "#message", /The breakpoint at Muster is lost: the tree no longer has/);
  await shows(page, "[data-breakpoint] .text", /^Flee$/);
  for (const order of ["save", "load", "snapshot", "rollback"]) await game.order(order);
  await game.order("health 5 10");
  await shows(page, "#message", /^Agent 5 entered Flee/);
  const marks = await page.evaluate(() => recording.marks.map((mark) => mark.text).join("\n"));
  assert.equal(marks, "reload\nload\nrollback");

  await game.stop();
  await shows(page, "#pace", /Disconnected/);
  await shows(page, "#trouble", /last frames are kept/);
  await runs(page, "Flee");

  const next = await startGame();
  await shows(page, "#pace", /Running/);
  await shows(page, "[data-breakpoint] .text", /^Flee\nMuster$/);
  await shows(page, "#why", /^Agent 5\b/);
  await next.order("health 9 10");
  await shows(page, "#message", /^Agent 9 entered Flee/);
  await click(page, "Download…");
  await Promise.all([page.waitForEvent("download"), click(page, "Earlier recording")]);

  // Another debugger takes the game, and keeps it until this one is told to take it back.
  await startDebugger().line();
  await shows(page, "#pace", /Disconnected/);
  await click(page, "Connect again");
  await shows(page, "#pace", /Running/);

  await command.stop();
  await shows(page, "#trouble", /treeherd live has stopped/);
});

test("after a reload in a pause, a breakpoint can hit in the first frame", async (test) => {
  const { page, game } = await debug(test);
  await setBreakpoint(page, "Flee", { test: "health < 100" });
  await click(page, /^Pause$/);
  await shows(page, "#pace", /Paused/);
  write("longer.bt", KEEP.replace("when health", "when health < 0 { Peck }\nwhen health"));
  await game.order("reload longer.bt");
  await game.order("health 5 10");
  await shows(page, "#trouble", /has reloaded its tree/);
  await click(page, /^Step$/);
  await shows(page, "#message", /^Agent 5 entered Flee/);
});

test("a breakpoint hits in the first frame of a reload that changes its test", async (test) => {
  const withLimit = (source, limit) => `let weak = health < ${limit}\n${source}`;
  const source = KEEP.replace("when enemy", "when weak { Peck }\nwhen enemy");
  write("weak.bt", withLimit(source, 100));
  write("weaker.bt", withLimit(source.replace("when h", "when alarm { Peck }\nwhen h"), 200));
  const { page, game } = await debug(test, { trees: "weak.bt" });
  await setBreakpoint(page, "Flee", { test: "weak" });
  await game.order("reload weaker.bt; health 4 300; health 5 150");
  await shows(page, "#message", /^Agent 5 entered Flee/);
  await shows(page, "#moment", /after a reload/);
  assert.equal(await text(page, "[aria-selected][data-breakpoint] .text"), "Flee");
});

test("a frame that is looked at is not pushed out by newer ones", async (test) => {
  const { page } = await debug(test, { frames: 20 });
  await press(page, ",");
  const shown = await frame(page);
  await shows(page, "#trouble", /Newer frames wait/);
  assert.equal(await frame(page), shown);
  await press(page, "End");
  await reaches(page, Number(shown) + 30);
  assert.ok((await page.evaluate(() => frameCount)) <= 20);
});

test("all of it can be reached in a small window", async (test) => {
  const { page, game } = await debug(test, { viewport: { width: 390, height: 844 } });
  await setBreakpoint(page, "Flee", { test: "health < 100 && mood == Mood.Calm && !alarm" });
  await game.order("health 123 50");
  await shows(page, "#message", /Agent 123 entered/);
  const areInSight = (elements) =>
    elements
      .filter((it) => it.checkVisibility())
      .map((element) => {
        const { left, right, top, bottom } = element.getBoundingClientRect();
        return left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
      });
  for (const [width, height] of [
    [390, 844],
    [640, 400],
  ]) {
    await page.setViewportSize({ width, height });
    await press(page, "f");
    const wanted = "#game .bar > *, #node-controls, dialog";
    assert.deepEqual([...new Set(await page.locator(wanted).evaluateAll(areInSight))], [true]);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    await press(page, "Escape");
  }

  await press(page, "Escape", "c");
  await shows(page, "#pace", /Running/);
  await game.order("health 124 50");
  await shows(page, "#message", /Agent 124 entered/);
  const [pane, hit] = [
    await page.locator("#tree").boundingBox(),
    await row(page, "Flee").boundingBox(),
  ];
  assert.ok(pane.y <= hit.y && hit.y + hit.height <= pane.y + pane.height);
});
