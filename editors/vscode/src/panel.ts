// The drawing beside the text: which tree it shows, and the ways between a node and its source.

import {
  commands,
  Disposable,
  Location,
  Range,
  type Uri,
  ViewColumn,
  type WebviewPanel,
  window,
} from "vscode";
import type { FromPage, ToPage } from "./messages.ts";
import { loadPage } from "./page.ts";
import type { Drawing, Server, Subject } from "./server.ts";

const VIEW_TYPE = "treeherd.drawing";
/** The pause in typing after which the tree is drawn again. */
const DELAY_MS = 100;

export class DrawingPanel {
  static #open: DrawingPanel | undefined;

  /** Adds the command that shows the panel, and brings it back when the window is reloaded. */
  static register(server: Server, extension: Uri): Disposable {
    const adopt = (panel: WebviewPanel) => {
      DrawingPanel.#open = new DrawingPanel(panel, server);
      loadPage(panel.webview, extension);
    };
    const show = () => {
      if (DrawingPanel.#open) return DrawingPanel.#open.#panel.reveal(undefined, true);
      const place = { viewColumn: ViewColumn.Beside, preserveFocus: true };
      adopt(
        window.createWebviewPanel(VIEW_TYPE, "Drawing", place, { retainContextWhenHidden: true }),
      );
    };
    return Disposable.from(
      commands.registerCommand("treeherd.showDrawing", show),
      window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: async (panel) =>
          DrawingPanel.#open ? panel.dispose() : adopt(panel),
      }),
    );
  }

  readonly #panel: WebviewPanel;
  readonly #server: Server;
  #subject: Subject | undefined;
  #cursor: Location | undefined;
  /** The latest, which the page goes on showing while there is no newer one. */
  #drawing: Drawing | undefined;
  #timer: NodeJS.Timeout | undefined;
  /** Jobs take turns, so that an old answer never replaces a newer one. */
  #jobs = Promise.resolve();

  private constructor(panel: WebviewPanel, server: Server) {
    this.#panel = panel;
    this.#server = server;
    const schedule = () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#enqueue(() => this.#refresh()), DELAY_MS);
    };
    const listeners = Disposable.from(
      server.onDidChange(schedule),
      window.onDidChangeActiveTextEditor(schedule),
      window.onDidChangeTextEditorSelection(schedule),
      panel.onDidChangeViewState(schedule),
      panel.webview.onDidReceiveMessage((message) => this.#enqueue(() => this.#receive(message))),
    );
    panel.onDidDispose(() => {
      DrawingPanel.#open = undefined;
      clearTimeout(this.#timer);
      listeners.dispose();
    });
  }

  #enqueue(job: () => Promise<void>): void {
    this.#jobs = this.#jobs
      .then(() => (DrawingPanel.#open === this ? job() : undefined))
      .catch((error: Error) => this.#post({ kind: "stale", reason: error.message }));
  }

  #post(message: ToPage): void {
    if (DrawingPanel.#open === this) this.#panel.webview.postMessage(message);
  }

  async #receive(message: FromPage): Promise<void> {
    switch (message.kind) {
      case "ready":
        this.#drawing = undefined;
        break;
      case "pick":
        this.#subject &&= { uri: this.#subject.uri, tree: message.tree };
        break;
      case "reveal":
        await this.#reveal(message.id);
        break;
    }
    await this.#refresh();
  }

  async #reveal(id: string): Promise<void> {
    const place = this.#drawing?.places.find((place) => place.id === id);
    if (!place) return;
    const { uri, range } = place.location;
    const viewColumn =
      (visibleEditor(uri) ?? visibleEditor(this.#subject?.uri))?.viewColumn ??
      (this.#panel.viewColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One);
    const selection = new Range(range.start, range.start);
    // The node may be in a subtree. The drawing stays as it is until the user moves the cursor.
    this.#cursor = new Location(uri, selection);
    this.#subject &&= { uri: this.#subject.uri, tree: this.#drawing?.tree };
    await window.showTextDocument(uri, { viewColumn, selection });
  }

  /** If the cursor has moved in a tree's text, the tree there becomes the subject. */
  #followCursor(): void {
    const editors = this.#subject ? [] : window.visibleTextEditors;
    const editor = [window.activeTextEditor, ...editors].find(
      (editor) => editor?.document.languageId === "treeherd",
    );
    if (!editor) return;
    const [uri, position] = [editor.document.uri, editor.selection.active];
    if (isSame(uri, this.#cursor?.uri) && this.#cursor?.range.contains(position)) return;
    this.#cursor = new Location(uri, position);
    this.#subject = { uri, position };
  }

  async #refresh(): Promise<void> {
    this.#followCursor();
    if (!this.#panel.visible) return;
    const drawing = this.#subject && (await this.#server.drawing(this.#subject));
    this.#post({ kind: "stale", reason: drawing ? "" : await this.#whyNoDrawing() });
    if (drawing) {
      const { trees, tree, svg } = drawing;
      if (svg !== this.#drawing?.svg || `${trees}` !== `${this.#drawing.trees}`) {
        this.#post({ kind: "picture", trees, tree, svg });
      }
      this.#drawing = drawing;
    }
    this.#post({ kind: "mark", ids: drawing && this.#cursor ? idsAt(drawing, this.#cursor) : [] });
  }

  async #whyNoDrawing(): Promise<string> {
    if (!this.#subject) return "Open a .bt file to see its tree.";
    const cause = (await this.#server.isRunning())
      ? "the program has errors, or has no tree"
      : "the server is not running";
    return `${this.#drawing ? "Out of date" : "Nothing to draw"}: ${cause}.`;
  }
}

/** The nearest node on the cursor's line. A subtree that is used twice has it twice. */
function idsAt({ places }: Drawing, cursor: Location): string[] {
  const { line, character } = cursor.range.start;
  const onLine = places
    .filter(
      ({ location }) => location.range.start.line === line && isSame(location.uri, cursor.uri),
    )
    .map(({ id, location }) => ({ id, column: location.range.start.character }))
    .sort((a, b) => a.column - b.column);
  const nearest = onLine.findLast(({ column }) => column <= character) ?? onLine[0];
  return onLine.filter(({ column }) => column === nearest?.column).map(({ id }) => id);
}

function visibleEditor(uri: Uri | undefined) {
  return window.visibleTextEditors.find(({ document }) => isSame(document.uri, uri));
}

function isSame(uri: Uri, other: Uri | undefined): boolean {
  return uri.toString() === other?.toString();
}
