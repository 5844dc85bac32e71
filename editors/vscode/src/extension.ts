// What VS Code calls: the extension's commands, and its start and end.

import { commands, type ExtensionContext, type Uri, window, workspace } from "vscode";
import { DrawingPanel } from "./panel.ts";
import { Server } from "./server.ts";

const server = new Server();

export function activate(context: ExtensionContext): void {
  // A button above an editor gives its file, and the palette gives none.
  const play = (command: string) => (uri?: Uri) => {
    const scenario = uri ?? window.activeTextEditor?.document.uri;
    return scenario && server.execute(command, scenario);
  };
  context.subscriptions.push(
    DrawingPanel.register(server, context.extensionUri),
    commands.registerCommand("treeherd.run", play("treeherd.runScenario")),
    commands.registerCommand("treeherd.bless", play("treeherd.blessScenario")),
    commands.registerCommand("treeherd.restart", () => server.restart()),
    workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("treeherd.path")) server.restart();
    }),
  );
  server.restart();
}

export function deactivate(): Promise<void> {
  return server.stop();
}
