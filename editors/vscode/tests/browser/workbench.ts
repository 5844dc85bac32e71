// code-server with the packed extension and a starter project, open in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { chromium } from "playwright-core";

const EXTENSION = join(import.meta.dirname, "../..");
const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.unicodeHighlight.nonBasicASCII": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.banner": "never",
  "security.workspace.trust.enabled": true,
  "security.workspace.trust.startupPrompt": "never",
  "workbench.colorTheme": "Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

const scratch = mkdtempSync(join(tmpdir(), "treeherd-vscode-"));

/** Writes a file, by its path from the project. */
export function write(path: string, text: string): void {
  const file = join(scratch, "ai", path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** Replaces the settings that override the user's. */
export function configure(settings: Record<string, string>): void {
  write("../code-server/Machine/settings.json", JSON.stringify(settings));
}

execFileSync("treeherd", ["new", "ai"], { cwd: scratch, stdio: "pipe" });
write("../code-server/User/settings.json", JSON.stringify(SETTINGS));
configure({ "treeherd.path": "no-such-treeherd" });
// The workspace is never trusted, so this must not count.
write(".vscode/settings.json", JSON.stringify({ "treeherd.path": "./the-workspaces-own" }));
const env = {
  ...process.env,
  XDG_CONFIG_HOME: scratch,
  XDG_DATA_HOME: scratch,
  // No marketplace, so that nothing is asked of the network.
  EXTENSIONS_GALLERY: "{}",
  // Keeps this PATH, where VS Code would take that of a login shell.
  VSCODE_CLI: "1",
};
const extensions = `--extensions-dir=${join(scratch, "extensions")}`;
const vsix = join(EXTENSION, "treeherd.vsix");
execFileSync("code-server", [extensions, "--install-extension", vsix], { env });
const flags = ["--disable-telemetry", "--disable-update-check"];
const server = spawn(
  "code-server",
  [extensions, ...flags, "--auth=none", "--bind-addr=127.0.0.1:0"],
  {
    env,
    stdio: ["ignore", "pipe", "ignore"],
    // It starts several processes, which this puts in a group that can be ended together.
    detached: true,
  },
);
process.on("exit", () => {
  process.kill(-Number(server.pid), "SIGKILL");
  rmSync(scratch, { recursive: true, maxRetries: 10 });
});

async function address(): Promise<string> {
  for await (const line of createInterface(server.stdout)) {
    const url = /listening on (http:\S+)/.exec(line)?.[1];
    if (url) return url;
  }
  assert.fail("code-server did not start");
}

const folders = process.env.PATH?.split(delimiter) ?? [];
const executablePath = folders.map((folder) => join(folder, "chromium")).find(existsSync);
assert.ok(executablePath, "`chromium` is not on PATH");
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

export const page = await browser.newPage({ viewport: { width: 1440, height: 720 } });
await page.goto(`${await address()}?folder=${join(scratch, "ai")}`);
server.stdout.resume();
await page.getByRole("treeitem", { name: "guard.bt" }).waitFor({ timeout: 120_000 });

/** The page of the drawing. */
export const drawing = page.frameLocator("iframe.webview").frameLocator("#active-frame");
export const editor = page.locator(".editor-group-container").first();

/** Waits until an element with this text is shown. */
export async function see(selector: string, hasText: string | RegExp = ""): Promise<void> {
  await page.locator(selector, { hasText }).filter({ visible: true }).first().waitFor();
}

export async function gone(selector: string): Promise<void> {
  await page.locator(selector).first().waitFor({ state: "hidden" });
}

async function quickOpen(text: string, row: string): Promise<void> {
  await page.locator(".command-center-center").click();
  await page.locator(".quick-input-box input").fill(text);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: row }).first().click();
}

export const command = (title: string) => quickOpen(`>${title}`, title);

/** Opens a file with the cursor at a line and a column. */
export async function go(file: string, line: number, column: number): Promise<void> {
  // A file opens in the group that has the focus, which may be the drawing's.
  for (const tab of await editor.locator(".tab.active").all()) await tab.click();
  await quickOpen(`${file}:${line}:${column}`, file);
  await isAt(file, line, column);
}

/** VS Code notices only after a while that the drawing has the focus. */
export const isActive = (tab: string) => see(".editor-group-container.active .tab.active", tab);

export async function isAt(file: string, line: number, column: number): Promise<void> {
  await isActive(file);
  await see(".statusbar-item", `Ln ${line}, Col ${column}`);
}

export async function screenshot(name: string): Promise<void> {
  await page.screenshot({ path: join(EXTENSION, "screenshots", `${name}.png`) });
}
