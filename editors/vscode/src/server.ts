// The connection to `treeherd lsp`.

import { EventEmitter, type Location, type Position, type Uri, window } from "vscode";
import * as lsp from "vscode-languageclient/node";
import { findServer } from "./command.ts";
import type { Picture } from "./messages.ts";

/** A picture, and where in the source each of its nodes is. */
export interface Drawing<Place = Location> extends Picture {
  places: { id: string; location: Place }[];
}

/** The tree to draw: the one of that name, or else the one at that position. */
export interface Subject {
  uri: Uri;
  position?: Position;
  tree?: string;
}

const documentSelector = ["treeherd", "treeherd-scenario"].flatMap((language) =>
  ["file", "untitled"].map((scheme) => ({ language, scheme })),
);

export class Server {
  readonly #outputChannel = window.createOutputChannel("Treeherd", { log: true });
  readonly #changes = new EventEmitter<void>();
  /** Each restart waits for the one before, so there is never a second server. */
  #client: Promise<lsp.LanguageClient | undefined> = Promise.resolve(undefined);

  /** Fires when the server may answer differently: it was told of an edit, or started or ended. */
  readonly onDidChange = this.#changes.event;

  restart(): void {
    this.#client = this.stop().then(() => this.#start());
  }

  async stop(): Promise<void> {
    const client = await this.#client;
    // The client ends the process itself if that does not answer.
    await client?.dispose().catch((error) => this.#outputChannel.warn(String(error)));
  }

  async isRunning(): Promise<boolean> {
    return (await this.#client)?.isRunning() ?? false;
  }

  /** Runs one of the server's commands on a file. With no server, it first tries to start one. */
  async execute(command: string, uri: Uri): Promise<void> {
    if (!(await this.isRunning())) this.restart();
    const client = await this.#client;
    await client?.sendRequest(lsp.ExecuteCommandRequest.type, {
      command,
      arguments: [client.code2ProtocolConverter.asUri(uri)],
    });
  }

  /** There is none if the file's program has errors or no tree. */
  async drawing({ uri, position, tree }: Subject): Promise<Drawing | undefined> {
    const client = await this.#client;
    if (!client?.isRunning()) return undefined;
    const drawing = await client.sendRequest<Drawing<lsp.Location> | null>("treeherd/drawing", {
      textDocument: { uri: client.code2ProtocolConverter.asUri(uri) },
      position: position && client.code2ProtocolConverter.asPosition(position),
      tree,
    });
    if (!drawing) return undefined;
    const places = drawing.places.map(({ id, location }) => ({
      id,
      location: client.protocol2CodeConverter.asLocation(location),
    }));
    return { ...drawing, places };
  }

  async #start(): Promise<lsp.LanguageClient | undefined> {
    const executable = await findServer();
    if (!executable) return undefined;
    const client = new lsp.LanguageClient("treeherd", "Treeherd", executable, {
      documentSelector,
      outputChannel: this.#outputChannel,
      middleware: {
        sendNotification: async (type, next, params) => {
          await next(type, params);
          this.#changes.fire();
        },
      },
    });
    client.onDidChangeState(() => this.#changes.fire());
    // The client has shown the user why it failed.
    return client.start().then(
      () => client,
      () => undefined,
    );
  }
}
