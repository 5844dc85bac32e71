// Finding, watching and changing the agents of a running game.

import assert from "node:assert/strict";
import { test } from "node:test";
import { click, debug, download, formCloses, runs, shows, submit } from "./live_support.mjs";
import { press, row, run, text, until } from "./support.mjs";

test("an agent is found by slot, action or test, or picked by the game", async (test) => {
  const { page, game } = await debug(test);
  await game.order("health 17 400");
  await game.order("health 150 90");

  await press(page, "f");
  await submit(page, { "By slot": "bob" });
  await shows(page, "#problem", /bob is not an agent/);
  await submit(page, { "By slot": "9000" });
  await shows(page, "#problem", /no agent in slot 9000/);
  await submit(page, { "By slot": "", "passes a test": "helth < 100" });
  await shows(page, "input[aria-invalid] + #problem", /helth.*health/);
  await submit(page, { "passes a test": "" });
  await shows(page, "#found", /^200 agents matched.* 99 More…$/);
  await click(page, "More…");
  await shows(page, "#found .slots", /^100 .* 199$/);
  await page.getByLabel("one that runs").selectOption("Flee");
  await submit(page, { "passes a test": "" });
  await shows(page, "#found .slots", /^17 150$/);
  await submit(page, { "passes a test": "health < 100" });
  await shows(page, "#found .slots", /^150$/);
  await press(page, "Enter");
  await formCloses(page);
  await shows(page, "#why", /^Agent 150\b/);
  await runs(page, "Flee");

  await game.order("pick 42");
  await shows(page, "#message", /The game picked agent 42/);
  await shows(page, "#why", /^Agent 42\b/);

  // Each more lets go of the oldest.
  for (const slot of [1, 2, 3, 4, 5, 6]) {
    await game.order(`pick ${slot}`);
    await shows(page, "#why", new RegExp(`^Agent ${slot}\\b`));
  }
  await page.waitForFunction(() => !game.watched.includes(0));
  await press(page, "f");
  await click(page, "Stop watching agent 6");
  await press(page, "Escape");
  await shows(page, "#why", /^Agent 5\b/);
  await page.waitForFunction(() => String(game.watched) === "150,42,1,2,3,4,5");

  await click(page, /^Crowd$/);
  await shows(page, "#causes", /Patrol finished by the host/);
  await click(page, /^Agent$/);
  await page.getByRole("combobox", { name: "Crowd" }).selectOption("hens");
  await runs(page, "Peck");
  await page.getByRole("combobox", { name: "Crowd" }).selectOption("guards");
  await shows(page, "#title", /Guard/);
  await page.waitForFunction(() => recording.agents.length === 7);
});

test("keys are written, events sent and results forced, and kept as files", async (test) => {
  const { page } = await debug(test);
  const write = async (key, value) => {
    await click(page, `Set ${key}`);
    await submit(page, { [key]: value });
  };
  await write("health", "1,5");
  await shows(page, "#problem", /A comma in a number/);
  await submit(page, { health: "499" });
  await runs(page, "Flee");
  await shows(page, "#why, #earlier", /health went from 1000 to 499/);
  await write("health", "800");
  await write("enemy", "agent 7");
  await runs(page, "Attack");
  await write("enemy", "none");
  await write("route", "[1, 2]");
  await write("alarm", "true");
  await runs(page, "Muster");

  const markup = "<img src=x onerror=alert(1)>";
  await write("motto", `"${markup}"`);
  await shows(page, "#keys", /motto "<img src=x onerror=alert\(1\)>".*route \[1, 2\]/);
  await formCloses(page);
  assert.equal(await text(page, "#message"), `Set motto = "${markup}" for agent 0.`);
  assert.equal(await page.locator("img").count(), 0);

  await click(page, "Send Noise");
  await submit(page, { "at vec2": "(3, 4)", "cry string": "Halt" });
  await shows(page, "input[aria-invalid] + #problem", /Expected a string in quotes/);
  assert.equal(await page.locator("input:focus").inputValue(), "Halt");
  await submit(page, { "cry string": '"Halt"' });
  await runs(page, "MoveTo");
  await shows(page, "#events", /vec2\(3.0, 4.0\).*"Halt"/);

  await row(page, "Flee").click();
  await click(page, /^Succeed/);
  await shows(page, "#message.failed", /running/);
  await row(page, "MoveTo(place: Noise.at)").click();
  await click(page, /^Fail/);
  await runs(page, "Muster");
  await shows(page, ".row.failed .text.leaf", /MoveTo/);

  assert.match(run("treeherd", "why", await download(page, /^Recording/)), /running +`Muster`/);
  run("treeherd", "test", await download(page, "Agent 0 as a scenario"), "--file", "keep.bt");
});

test("a click is not lost to an update that would move its button", async (test) => {
  const { page, game } = await debug(test);
  const update = await new Promise((hold) => page.route(/\/update\?/, hold, { times: 1 }));
  await page.getByRole("button", { name: "Set health" }).hover();
  await page.mouse.down();
  await game.stop();
  // The news of that puts a line above the panes.
  const isDisconnected = async () => {
    const seen = { change: "0", recording: "0", held: "false" };
    return JSON.parse(await (await fromServer("update", seen)).text()).game.pace === "disconnected";
  };
  await until(() => page.evaluate(isDisconnected), Boolean);
  await Promise.all([page.waitForEvent("requestfinished"), update.continue()]);
  await page.evaluate(isDisconnected);
  await page.mouse.up();
  await shows(page, "#dialog-title", /^Set health/);
  await shows(page, "#pace", /Disconnected/);
});

test("a slot is followed through a despawn, its next agent and a budget", async (test) => {
  const { page, game } = await debug(test);
  await game.order("health 0 100");
  await runs(page, "Flee");
  await game.order("despawn 0");
  await shows(page, "#moment", /vacant/);
  await click(page, "Set health");
  await submit(page, { health: "5" });
  await shows(page, "#problem", /no agent in slot 0/);
  await press(page, "Escape");
  await game.order("spawn");
  await shows(page, "#keys", /health 1000/);

  await game.order("budget 1");
  await shows(page, "#moment", /deferred · 1 tick in the crowd/);
});
