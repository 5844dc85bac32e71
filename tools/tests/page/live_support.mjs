// A real game, `treeherd live` on it, and its page.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { browser, folder, PATIENCE_MS, press, row, text, until, write } from "./support.mjs";

export const KEEP = readFileSync(new URL("keep.bt", import.meta.url), "utf8");
write("keep.bt", KEEP);

/** Starts a program for one test. It finds only the games that have the same `home`. */
function start(test, home, program, ...args) {
  const env = { ...process.env, HOME: home, USERPROFILE: home };
  const child = spawn(program, args, { cwd: folder, env, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const ended = once(child, "exit");
  const stop = () => {
    child.kill();
    return ended;
  };
  test.after(stop);
  const line = async () => (await lines.next()).value;
  const order = async (words) => {
    child.stdin.write(`${words}\n`);
    assert.equal(await line(), "ok");
  };
  return { line, order, stop };
}

/** The page of a new game, once it shows an agent. The test fails if the page has an error. */
export async function debug(test, options = {}) {
  // By default it keeps more frames than the slowest run has.
  const { viewport = { width: 1280, height: 800 }, frames = 100_000, trees = "keep.bt" } = options;
  const home = mkdtempSync(join(folder, "home-"));
  const startGame = async (file = trees) => {
    const game = start(test, home, "live-game", file);
    assert.equal(await game.line(), "ok");
    return game;
  };
  const startDebugger = () =>
    start(test, home, "treeherd", "live", "--no-open", "--frames", String(frames));
  const [game, command] = [await startGame(), startDebugger()];
  const url = await command.line();

  const [page, troubles] = [await browser.newPage({ viewport }), []];
  page.setDefaultTimeout(PATIENCE_MS);
  // The browser logs each refusal of the command's, and the command's end.
  const isExpected = (message) => message.text().startsWith("Failed to load resource");
  page.on("console", (message) => isExpected(message) || troubles.push(message.text()));
  page.on("pageerror", (error) => troubles.push(error.stack));
  page.on("request", (request) => {
    const isOwn = new URL(request.url()).origin === new URL(url).origin;
    if (!isOwn || request.headers().referer) troubles.push(request.url());
  });
  test.after(async () => {
    await page.close();
    assert.deepEqual(troubles, []);
  });
  await page.goto(url);
  await shows(page, "#why", /^Agent 0\b/);
  return { page, game, command, startGame, startDebugger };
}

/** Waits until the words that can be seen in an element match. */
export async function shows(page, selector, pattern) {
  const found = await until(() => text(page, selector), pattern.test.bind(pattern));
  assert.match(found, pattern, `${selector} has "${found}", below: ${await text(page, "#game")}`);
}

export const click = (page, name) => page.getByRole("button", { name }).click();

/** Waits until the agent on show runs this action. */
export const runs = (page, action) =>
  shows(page, ".row.running .text.leaf", new RegExp(`^${action}`));

/** Waits until the form has its answer, and the keys are the page's again. */
export const formCloses = (page) => page.locator("dialog").waitFor({ state: "hidden" });

/** Types into the open form's fields, by their labels, and presses Enter. */
export async function submit(page, fields) {
  for (const [label, value] of Object.entries(fields)) {
    await page.locator("dialog").getByLabel(label).fill(value);
  }
  await page.keyboard.press("Enter");
}

/** Saves what a button of the Download form gives, and returns the file's name. */
export async function download(page, name) {
  await click(page, "Download…");
  const [file] = await Promise.all([page.waitForEvent("download"), click(page, name)]);
  await file.saveAs(join(folder, file.suggestedFilename()));
  return file.suggestedFilename();
}

export async function setBreakpoint(page, node, { who = "any", on = "enters", test = "" } = {}) {
  await row(page, node).click();
  await press(page, "b");
  await page.getByLabel("When", { exact: true }).selectOption(who);
  await page.getByLabel("Does this").selectOption(on);
  await submit(page, { "passes a test": test });
  await formCloses(page);
}
