import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import test from "node:test";
import { gzipSync } from "node:zlib";
import { compile, format, init } from "../../engines/web/dist/node.js";
import { newPage, open, read, see, site, until, write } from "./support.mjs";

const MINE = "tree Mine { running }";
const addressOf = (/** @type {string} */ text) =>
  `${site}#tree=${gzipSync(text).toString("base64url")}`;

test("the examples are formatted, and have no warnings", async () => {
  await init();
  const folder = new URL("../trees/", import.meta.url);
  const textOf = (/** @type {string} */ name) => readFileSync(new URL(name, folder), "utf8");
  for (const name of readdirSync(folder)) {
    assert.equal(format(textOf(name)), textOf(name));
    if (name === "world.bt") continue;
    assert.equal(compile({ [name]: textOf(name), "world.bt": textOf("world.bt") }).rendered, "");
  }
});

test("the editor colours, explains, fixes, completes and formats", async (t) => {
  const page = await open(t);
  await page.locator(".token-leaf", { hasText: "Flee" }).hover();
  await see(page, ".cm-tooltip", "straight away from a place");

  await write(page, 'import "world.bt"\ntree T {   Wandr }');
  await page.hover(".cm-lintRange-error");
  await page.locator(".cm-diagnosticAction", { hasText: "Wander" }).first().click();
  await see(page, "#status", "begins T");

  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.press("ArrowLeft");
  // In one go: after each letter, the list takes no click until it has been made again.
  await page.keyboard.insertText("Di");
  await page.getByRole("option", { name: /^Die/ }).click();
  await page.click("#format");
  assert.equal(await read(page), format('import "world.bt"\ntree T { Wander Die }'));
});

test("the user's text outlives a reload, an example and a shared address", async (t) => {
  const page = await open(t);
  await write(page, MINE);
  await page.reload();
  await see(page, ".cm-content", MINE);
  await page.selectOption("#picker", "Ants");
  await write(page, "tree Other { running }");

  const markup = '/// <img src="x">\ntree Shared { running } // שלום 🐑';
  await page.goto(addressOf(markup));
  await see(page, "#status", "begins in Shared");
  assert.equal(await read(page), markup);
  await page.hover(".token-tree");
  await see(page, ".cm-tooltip", '<img src="x">');

  await page.selectOption("#picker", "Starlings, edit 1");
  assert.equal(await read(page), MINE);
  await page.click("#share");
  await see(page, "#message", "now holds your tree");
  const other = await newPage(t);
  await other.goto(await page.evaluate(() => location.href));
  await see(other, ".cm-content", MINE);
  await write(page, "tree Edited { running }");
  assert.ok(await page.isHidden("#message"), "it no longer holds the tree");
});

test("Back and Forward go between the user's text, a shared one and its edit", async (t) => {
  const page = await open(t);
  const [shared, edited] = ['action Say(a: string, b: int)\ntree S { Say("שלום", 5) }', "// Mine"];
  await write(page, MINE);
  await page.goto(addressOf(shared));
  await see(page, "#status", "begins in S");
  const boxOf = async (/** @type {string} */ kind) =>
    (await page.locator(`.token-${kind}`).boundingBox()) ?? assert.fail(kind);
  const [string, number] = [await boxOf("string"), await boxOf("number")];
  assert.ok(string.x + string.width < number.x, "the arguments are shown in their order");

  const go = async (/** @type {number} */ steps, /** @type {string} */ expected) => {
    await page.evaluate((steps) => history.go(steps), steps);
    await until(
      () => read(page),
      (text) => text === expected,
    );
  };
  await go(-1, MINE);
  await go(1, shared);
  await write(page, edited);
  await go(-1, shared);
  await go(1, edited);
  await page.selectOption("#picker", "Starlings, edit 1");
  assert.equal(await read(page), MINE);
});

test("a bad address gets a message, and storage is not needed", async (t) => {
  const page = await newPage(t);
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("Turned off", "SecurityError");
      },
    });
  });
  await page.goto(addressOf(MINE).slice(0, -6));
  await see(page, "#message", "damaged or cut short");
  await write(page, MINE);
  await see(page, "#message", "will not store");
  await page.goto(addressOf(" ".repeat(5_000_000)));
  await see(page, "#message", "longer than 100 kB");
  assert.equal(await read(page), MINE);

  const asksBeforeLeaving = () =>
    page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  await page.click("#share");
  await see(page, "#message", "now holds your tree");
  assert.ok(!(await asksBeforeLeaving()));
  await page.goto(addressOf("tree Theirs { running }"));
  await see(page, ".cm-content", "Theirs");
  assert.ok(await asksBeforeLeaving(), "the user's text is neither stored nor in the address");
});
