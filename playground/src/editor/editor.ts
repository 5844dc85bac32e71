import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  tooltips,
} from "@codemirror/view";
import { CompileError, format } from "treeherd";
import type { Build } from "../game/protocol.ts";
import { byId, say } from "../page/dom.ts";
import { analysisOf } from "./analysis.ts";
import { completion, diagnosticsOf, hover } from "./help.ts";
import { highlighting, recolour } from "./highlighting.ts";

/** The text is compiled once the typing has stopped for this long. */
const DELAY_MS = 200;

export interface Compiled {
  /** The program, unless there are errors. */
  build: Build | undefined;
  errors: { message: string; line: number; reveal: () => void }[];
}

interface Listener {
  onEdit(text: string): void;
  onCompile(compiled: Compiled): void;
}

export class Editor {
  readonly #view = new EditorView({ parent: byId("editor", HTMLElement) });
  readonly #listener: Listener;
  #timer = 0;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  /** Shows another text, with an undo history of its own. */
  open(doc: string) {
    const ownKeys = [
      { key: "Tab", run: acceptCompletion },
      { key: "Shift-Alt-f", run: () => this.format() },
    ];
    const extensions = [
      [lintGutter(), lineNumbers(), highlightActiveLine(), EditorView.lineWrapping],
      [history(), closeBrackets(), indentUnit.of("    "), tooltips({ parent: document.body })],
      [highlighting, highlightSpecialChars(), completion, hover],
      keymap.of([ownKeys, closeBracketsKeymap, defaultKeymap, historyKeymap, lintKeymap].flat()),
      EditorState.languageData.of(() => [{ commentTokens: { line: "//" } }]),
      EditorView.contentAttributes.of({ "aria-label": "The tree's text" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        this.#listener.onEdit(state.doc.toString());
        clearTimeout(this.#timer);
        this.#timer = window.setTimeout(() => this.#compile(), DELAY_MS);
      }),
    ];
    this.#view.setState(EditorState.create({ doc, extensions }));
    this.#view.scrollDOM.scrollTo(0, 0);
    this.#compile();
  }

  format() {
    const text = this.#view.state.doc.toString();
    try {
      this.#replace(text, format(text));
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      say("The text cannot be formatted while it has a syntax error.");
    }
    return true;
  }

  /** Leaves alone the start and the end that the texts share, and so a cursor in them. */
  #replace(text: string, next: string) {
    if (text === next) return;
    const most = Math.min(text.length, next.length);
    let [head, tail] = [0, 0];
    while (head < most && text[head] === next[head]) head++;
    while (head + tail < most && text.at(-1 - tail) === next.at(-1 - tail)) tail++;
    const insert = next.slice(head, next.length - tail);
    this.#view.dispatch({ changes: { from: head, to: text.length - tail, insert } });
  }

  #compile() {
    clearTimeout(this.#timer);
    const view = this.#view;
    const { doc } = view.state;
    const diagnostics = diagnosticsOf(doc);
    view.dispatch(setDiagnostics(view.state, diagnostics), { effects: recolour(doc) });
    const errors = diagnostics
      .filter(({ severity }) => severity === "error")
      .map(({ message, from }) => ({
        message,
        line: doc.lineAt(from).number,
        reveal() {
          const anchor = Math.min(from, view.state.doc.length);
          view.dispatch({ selection: { anchor }, scrollIntoView: true });
          view.focus();
        },
      }));
    const analysis = analysisOf(doc);
    const keys = analysis.tokens().filter(({ kind }) => kind === "key");
    const namedKeys = new Set(keys.map(({ from, to }) => doc.sliceString(from, to)));
    const { bytes } = analysis;
    this.#listener.onCompile({ build: bytes && { bytes, namedKeys }, errors });
  }
}
