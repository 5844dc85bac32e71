// A scratch folder to run the command in, and a browser to open its pages in.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** How long anything is waited for. It is only there so that a failure is no hang. */
export const PATIENCE_MS = 90_000;

export const folder = mkdtempSync(join(tmpdir(), "treeherd-page-"));
const candidates = process.env.PATH.split(delimiter).map((place) => join(place, "chromium"));
const executablePath = candidates.find(existsSync) ?? assert.fail("`chromium` is not on PATH");
export const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic"],
});

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const example = (name) =>
  fileURLToPath(new URL(`../../../examples/${name}`, import.meta.url));
export const pathOf = (name) => join(folder, name);
export const write = (name, text) => writeFileSync(join(folder, name), text);
export const run = (program, ...args) =>
  execFileSync(program, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });

/** The path of the page of `NAME.btr`. */
export function view(name) {
  run("treeherd", "view", `${name}.btr`, "-o", `${name}.html`);
  return join(folder, `${name}.html`);
}

/** Records a scenario as `NAME.btr`, and gives its page. */
export function play(name, tree, steps) {
  write(`${name}.scenario`, steps.join("\n"));
  run("treeherd", "run", tree, "--scenario", `${name}.scenario`, "--record", `${name}.btr`);
  return view(name);
}

/** Opens a page for one test, which fails if it complains or asks for anything but itself. */
export async function open(test, path, fragment = "", options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  const [url, troubles] = [pathToFileURL(path).href, []];
  page.on("console", (message) => troubles.push(message.text()));
  page.on("pageerror", (error) => troubles.push(error.stack));
  page.on(
    "request",
    (request) => request.url().split("#")[0] === url || troubles.push(request.url()),
  );
  test.after(async () => {
    await page.close();
    assert.deepEqual(troubles, []);
  });
  await page.goto(url + fragment);
  return page;
}

/** The words that can be seen in each of these elements. */
export async function texts(page, selector) {
  // Not `innerText`, which is empty for a row that has not been laid out yet.
  const all = await page.locator(selector).evaluateAll((elements) => {
    const words = (node) => {
      if (node instanceof Text) return node.data;
      const inside = node.checkVisibility() ? Array.from(node.childNodes, words).join("") : "";
      return getComputedStyle(node).display === "inline" ? inside : ` ${inside} `;
    };
    return elements.map(words).filter((all) => all.trim());
  });
  return all.map((text) => text.replace(/\s+/g, " ").trim());
}

export const text = async (page, selector) => (await texts(page, selector)).join("\n");
export const frame = (page) => page.inputValue("#frame");

/** The tree's row with this text. */
export const row = (page, words) =>
  page.getByRole("treeitem").filter({ has: page.getByText(words, { exact: true }) });

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Looks until what it finds `holds`, and gives the last that it found. */
export async function until(look, holds) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const found = await look();
    if (holds(found) || Date.now() > deadline) return found;
    await setTimeout(50);
  }
}

/** Whether the whole height of an element can be seen: in the window, not clipped, and under nothing. */
export function isInSight(locator) {
  const look = (element) => {
    const { left, top, width, bottom } = element.getBoundingClientRect();
    const isOnTop = (y) => element.contains(document.elementFromPoint(left + width / 2, y));
    return (
      width > 8 &&
      element.checkVisibility({ opacityProperty: true }) &&
      isOnTop(top + 2) &&
      isOnTop(bottom - 2)
    );
  };
  // A row that has just been scrolled to is laid out in a later frame.
  return until(() => locator.evaluate(look), Boolean);
}
