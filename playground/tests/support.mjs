// The built site on loopback, below a folder, and a browser to open it in.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

/** @import { BrowserContextOptions, Page } from "playwright-core" */

const dist = join(import.meta.dirname, "../dist");
/** As on a plain host, a `.wasm` file has no type of its own. @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

const server = createServer((request, response) => {
  const name = request.url?.replace("/some/folder/", "") || "index.html";
  if (!readdirSync(dist).includes(name)) return response.writeHead(404).end();
  response.setHeader("content-type", TYPES[extname(name)] ?? "application/octet-stream");
  return response.end(readFileSync(join(dist, name)));
}).listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
export const site = `http://127.0.0.1:${port}/some/folder/`;

const candidates = (process.env.PATH ?? "").split(delimiter).map((it) => join(it, "chromium"));
const executablePath = candidates.find(existsSync) ?? assert.fail("`chromium` is not on PATH");
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic"],
});

/** Only a test that is going to fail waits so long. */
const TIMEOUT_MS = 120_000;

after(async () => {
  await browser.close();
  server.close();
});

/**
 * A page for one test, which fails if it complains or asks for anything but the site. It has
 * reduced motion, so it begins paused.
 * @param {import("node:test").TestContext} test
 * @param {BrowserContextOptions} options
 */
export async function newPage(test, options = {}) {
  const viewport = { width: 1280, height: 800 };
  const context = await browser.newContext({ viewport, reducedMotion: "reduce", ...options });
  context.setDefaultTimeout(TIMEOUT_MS);
  // On a busy machine, a sound game can be silent for longer than the page would wait for it.
  await context.addInitScript((most) => {
    const { setTimeout } = window;
    /** @param {TimerHandler} run @param {number} ms */
    const patient = (run, ms) => setTimeout(run, ms >= 5000 ? most : ms);
    Object.assign(window, { setTimeout: patient });
  }, TIMEOUT_MS);
  /** @type {unknown[]} */
  const troubles = [];
  context.on("console", (message) => troubles.push(message.text()));
  context.on("weberror", (error) => troubles.push(error.error().stack));
  context.on("request", (it) => it.url().startsWith(site) || troubles.push(it.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(troubles, []);
  });
  return context.newPage();
}

/** @param {import("node:test").TestContext} test @param {BrowserContextOptions} [options] */
export async function open(test, options) {
  const page = await newPage(test, options);
  await page.goto(site);
  await see(page, "#units", "20,000");
  await setCost(page, 0);
  return page;
}

/**
 * Makes all that the game times seem to take `ms`, so that its budget does not depend on the machine.
 * @param {Page} page
 * @param {number} ms
 */
export const setCost = (page, ms) =>
  (page.workers()[0] ?? assert.fail("the game has no worker")).evaluate((ms) => {
    let readings = 0;
    performance.now = () => ms * readings++;
  }, ms);

/** Waits for an element to have this text. @param {Page} page @param {string} selector @param {string | RegExp} hasText */
export async function see(page, selector, hasText) {
  try {
    await page.locator(selector, { hasText }).first().waitFor();
  } catch {
    assert.fail(`${selector} has no ${hasText}: ${await page.locator(selector).allInnerTexts()}`);
  }
}

/** Looks until what is seen passes a test. @template T @param {() => Promise<T>} look @param {(seen: T) => unknown} passes */
export async function until(look, passes) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (let seen = await look(); !passes(seen); seen = await look()) {
    assert.ok(Date.now() < deadline, `${passes} never held: ${JSON.stringify(seen)}`);
  }
}

/** Replaces the editor's text, and waits until it has been taken in. @param {Page} page @param {string} text */
export async function write(page, text) {
  await page.click("#code-tab");
  await page.focus(".cm-content");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
  await until(
    () => read(page),
    (shown) => shown === text,
  );
}

/** The editor's text, if it is short enough to be on show. @param {Page} page */
export const read = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");

/** The painted pixels: how many have each of the units' colours, and a hash of where they are. @param {Page} page */
export const look = (page) =>
  page.$eval("canvas", (canvas) => {
    const style = getComputedStyle(canvas);
    const names = ["grey", "red", "yellow", "green", "teal", "blue", "purple", "pink"];
    const byValue = new Map(
      names.map((name) => [
        Number.parseInt(style.getPropertyValue(`--${name}`).slice(1), 16),
        name,
      ]),
    );
    const image = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    if (!image) throw new Error("no context");
    image.drawImage(canvas, 0, 0);
    const bytes = new DataView(image.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    /** @type {Record<string, number>} */
    const colours = {};
    let places = 0;
    for (let at = 0; at < bytes.byteLength; at += 4) {
      if (bytes.getUint8(at + 3) !== 255) continue;
      const name = byValue.get(bytes.getUint32(at) >>> 8) ?? "other";
      colours[name] = (colours[name] ?? 0) + 1;
      places = (Math.imul(places, 31) + at) | 0;
    }
    return { colours, places };
  });

/** Plays until the colours on the field pass a test, and pauses. @param {Page} page @param {(colours: Record<string, number>) => unknown} passes */
export async function playUntil(page, passes) {
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await until(async () => (await look(page)).colours, passes);
  await page.getByRole("button", { name: "Pause" }).click();
}

/** Plays until every unit has this colour. @param {Page} page @param {string} colour */
export const playUntilAll = (page, colour) =>
  playUntil(page, (colours) => Object.keys(colours).join() === colour);
