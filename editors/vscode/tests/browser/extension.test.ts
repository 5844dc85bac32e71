// Uses the extension as a designer would, on the project that `treeherd new` writes.
// The tests share one window, and leave a picture each in screenshots/.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  command,
  configure,
  drawing,
  editor,
  go,
  gone,
  isActive,
  isAt,
  page,
  screenshot,
  see,
  write,
} from "./workbench.ts";

const { keyboard } = page;
const node = (text: string) => drawing.locator(".node", { hasText: text });
const marked = (text: string) => node(text).and(drawing.locator("[aria-current]"));
const canvas = drawing.locator("#canvas");

const refusals: string[] = [];
page.on("console", (message) => {
  if (/violates.*Content Security Policy/.test(message.text())) refusals.push(message.text());
});

let hasFailed = false;

/** A test that builds on those before it, so that it is skipped once one has failed. */
function step(name: string, body: () => Promise<void>): void {
  test(name, async (context) => {
    if (hasFailed) return context.skip();
    hasFailed = true;
    await body().finally(() => screenshot(name.replaceAll(/\W+/g, "-")));
    await keyboard.press("Escape");
    assert.deepEqual(refusals, []);
    hasFailed = false;
  });
}

step("with no command, a message says what to do, and the grammar still colors", async () => {
  await go("guard.bt", 27, 1);
  await see(".notification-toast", /"no-such-treeherd" was not found.*treeherd\.path/);
  await see(".statusbar-item", "Restricted Mode");
  const color = (text: string) =>
    editor.locator(".view-line span span", { hasText: text }).first().getAttribute("class");
  await see(".view-line span span", /^selector$|reactive.selector$/);
  assert.equal(new Set(await Promise.all(["selector", "Each", "30"].map(color))).size, 3);
});

step("the server starts when the setting is mended, and fixes a mistake", async () => {
  configure({});
  await command("Notifications: Clear All Notifications");
  await command("View: Close Primary Side Bar");
  await go("guard.bt", 29, 24);
  await keyboard.type("h");
  await see(".squiggly-error");
  // Not Ctrl+., whose request VS Code drops if it is just then asking for the light bulb.
  await editor.locator("[class*=lightbulb]").filter({ visible: true }).first().click();
  await see(".action-widget .monaco-list-row", /Change to .health/);
  await keyboard.press("Enter");
  await gone(".squiggly-error");
  await see(".view-line", /when.health.</);
});

step("completion writes a leaf, and a hint says that it keeps agents awake", async () => {
  await go("guard.bt", 10, 1);
  await keyboard.insertText("condition Слышит(noise: int)");
  await go("guard.bt", 34, 14);
  await keyboard.insertText(" ");
  await keyboard.press("ArrowLeft");
  await keyboard.type("Сл");
  await keyboard.press("Control+Space");
  await see(".suggest-widget .monaco-list-row.focused", "Слышит");
  await keyboard.press("Enter");
  await see(".view-line", /Слышит\(noise/);
  await keyboard.type("1");
  await keyboard.press("Tab");
  await keyboard.insertText(" &&");
  await see(".view-line", /Слышит\(1\).*awake/);
});

step("the drawing marks the node at the cursor, beside a hover", async () => {
  await page.getByRole("button", { name: "Show Drawing" }).click();
  await marked("wary").waitFor();
  await go("guard.bt", 29, 20);
  await marked("health < 30").first().waitFor();
  await command("Show or Focus Hover");
  await see(".monaco-hover", /health:.int.*wake/s);
});

step("the drawing follows typing, and keeps its zoom and scroll", async () => {
  await drawing.getByRole("button", { name: "Zoom in" }).click({ clickCount: 3 });
  await isActive("Drawing");
  const view = async () => [
    await drawing.locator("#zoom").textContent(),
    await canvas.evaluate(({ scrollLeft }) => scrollLeft),
  ];
  const before = await view();
  assert.notEqual(before[1], 0);
  await go("guard.bt", 29, 29);
  await keyboard.type(" +");
  await drawing.getByText("Out of date").waitFor();
  await screenshot("out-of-date");
  await keyboard.type(" 7");
  await marked("health < 37").first().waitFor();
  await drawing.getByText("Out of date").waitFor({ state: "hidden" });
  assert.deepEqual(await view(), before);
});

step("a tree's text stays text in the drawing", async () => {
  const text = "<style></style><img src=x>";
  await go("guard.bt", 35, 15);
  await keyboard.insertText(` Say("${text}")`);
  await node(text).waitFor();
  assert.equal(await canvas.locator("img, style").count(), 0);
});

step("the drawing follows the cursor to another tree, in a light theme too", async () => {
  configure({ "workbench.colorTheme": "Light Modern" });
  await go("guard.bt", 43, 5);
  await node("Patrol").waitFor({ state: "detached" });
  await marked("wait 2s").waitFor();
  await drawing.locator("body.vscode-light").waitFor();
  const ink = node("wait 2s").locator("text");
  assert.equal(await ink.evaluate((text) => getComputedStyle(text).fill), "rgb(31, 35, 40)");
  await drawing.getByLabel("Tree", { exact: true }).selectOption("Guard");
  await node("Patrol").waitFor();
});

step("a click or Enter goes to the source, also in another file", async () => {
  write("сон.bt", "action Sleep\r\n\r\ntree Rest {\r\n    /* 🐑 */ Sleep\r\n}\r\n");
  await go("guard.bt", 35, 9);
  await keyboard.insertText("Rest ");
  await go("guard.bt", 3, 1);
  await keyboard.insertText('import "сон.bt"');
  await node("Sleep").hover();
  await page.mouse.down();
  assert.equal(await canvas.evaluate(() => document.hasFocus()), false);
  await page.mouse.up();
  await isAt("сон.bt", 4, 13);
  await marked("Sleep").waitFor();
  await node("Patrol").focus();
  await isActive("Drawing");
  await keyboard.press("Enter");
  await isAt("guard.bt", 35, 14);
});

step("a scenario is run and blessed, also after a restart", async () => {
  await command("Treeherd: Restart Server");
  await go("guard.scenario", 1, 1);
  await editor.locator(".codelens-decoration a", { hasText: "Run" }).click();
  await see(".squiggly-error");
  await screenshot("failed-scenario");
  await command("Treeherd: Bless Scenario");
  await see(".view-line", />.start.Sleep/);
  await gone(".squiggly-error");
  await page.getByRole("button", { name: "Run Scenario" }).first().click();
  await see(".notification-toast", /pass/);
});

step("the drawing comes back when the window is reloaded", async () => {
  await command("File: Save All Files");
  await gone(".tab.dirty");
  await page.reload();
  await go("guard.bt", 35, 9);
  await marked("Rest").waitFor();
});
