// Finds the `treeherd` command, and says what to do if it cannot serve.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { promisify } from "node:util";
import { commands, window, workspace } from "vscode";
import type { Executable } from "vscode-languageclient/node";

/** How to start the server. If that would fail, the user is told why and there is no answer. */
export async function findServer(): Promise<Executable | undefined> {
  const command = configuredCommand();
  // Not the workspace: Windows looks for a program in the current folder before the PATH.
  const options = { cwd: homedir() };
  try {
    await promisify(execFile)(command, ["lsp", "--help"], { ...options, timeout: 30_000 });
    return { command, args: ["lsp"], options };
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
    advise(isMissing ? `"${command}" was not found` : `"${command} lsp" does not run`);
    return undefined;
  }
}

function configuredCommand(): string {
  const path = workspace.getConfiguration("treeherd").get<string>("path") || "treeherd";
  if (basename(path) === path) return path;
  if (/^~[/\\]/.test(path)) return resolve(homedir(), path.slice(2));
  const folder = workspace.isTrusted ? workspace.workspaceFolders?.[0] : undefined;
  return resolve(folder?.uri.fsPath ?? homedir(), path);
}

async function advise(cause: string): Promise<void> {
  const choice = await window.showErrorMessage(
    `Treeherd's server cannot start: ${cause}. Install the command with ` +
      `"cargo install --locked --path cli" in Treeherd's source, or set treeherd.path to it.`,
    "Open Setting",
    "Try Again",
  );
  if (choice === "Open Setting") {
    await commands.executeCommand("workbench.action.openSettings", "treeherd.path");
  } else if (choice === "Try Again") {
    await commands.executeCommand("treeherd.restart");
  }
}
