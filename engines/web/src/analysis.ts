import {
  type Compilation,
  type CompileOptions,
  type Diagnostic,
  entriesOf,
  handOver,
  type Sources,
  take,
} from "./compile.js";
import { Owned, optionalText, text } from "./owned.js";
import * as wasm from "./treeherd.js";

/** A word or a literal, for highlighting. */
export interface Token {
  from: number;
  to: number;
  kind:
    | ("keyword" | "function" | "type" | "value" | "comment" | "number" | "string")
    | ("key" | "leaf" | "tree" | "event" | "constant" | "variable" | "field");
}

/** Something that can be written in place of the stretch `from` to `to`. */
export interface Completion {
  from: number;
  to: number;
  label: string;
  kind:
    | ("keyword" | "type" | "enum" | "variant" | "key" | "constant" | "let" | "parameter")
    | ("event" | "field" | "leaf" | "tree" | "function" | "lint" | "file");
  detail: string;
  documentation: string;
  /** What to insert, in an editor with no placeholders. */
  text: string;
  /** What to insert in one that has them. `\n` keeps the indentation, and `\t` adds to it. */
  parts: ({ text: string } | { placeholder: string })[];
}

/** What the word from `from` to `to` is. All of it is plain text. */
export interface Hover {
  from: number;
  to: number;
  /** How it is declared or written. */
  code: string;
  /** What it means, with code between backticks. */
  paragraphs: string[];
  /** Its author's documentation. */
  doc: string;
}

/**
 * A compilation that also answers an editor's questions, even if it has errors. Offsets index a
 * file's string, and `file` is by default the first entry.
 */
export class Analysis implements Compilation {
  readonly bytes: Uint8Array | undefined;
  readonly diagnostics: Diagnostic[];
  readonly rendered: string;
  readonly #raw: Owned<wasm.Analysis>;
  readonly #entry: string;

  constructor(sources: Sources, options: CompileOptions = {}) {
    this.#entry = entriesOf(sources, options)[0] ?? "";
    this.#raw = new Owned("analysis", () => new wasm.Analysis(handOver(sources, options)));
    const { bytes, diagnostics, rendered } = this.#raw.use((raw) => take(raw.outcome()));
    this.bytes = bytes;
    this.diagnostics = diagnostics;
    this.rendered = rendered;
  }

  /** The tokens of a file, in order. An unknown name is not among them. */
  tokens(file = this.#entry): Token[] {
    return JSON.parse(this.#raw.use((raw) => raw.tokens(text(file))));
  }

  /** What fits at `offset`, best first. `currentText` is the file's, if it has since changed. */
  completions(offset: number, currentText?: string, file = this.#entry): Completion[] {
    const newer = optionalText(currentText);
    return JSON.parse(this.#raw.use((raw) => raw.completions(text(file), offset, newer)));
  }

  hover(offset: number, file = this.#entry): Hover | undefined {
    const json = this.#raw.use((raw) => raw.hover(text(file), offset));
    return json === undefined ? json : JSON.parse(json);
  }

  /** Gives its memory back now, rather than when it is collected. */
  free(): void {
    this.#raw.free();
  }
}
