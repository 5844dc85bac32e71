import { guard, record, TreeherdError, text, texts } from "./owned.js";
import * as wasm from "./treeherd.js";

/** The text of one file, which is then called `tree.bt`, or of several by their paths. */
export type Sources = string | Readonly<Record<string, string>>;

export interface CompileOptions {
  /** The files to compile: by default the first. The others are there to be imported. */
  entries?: readonly string[];
  /** Leaves out source positions and documentation. */
  strip?: boolean;
  /** Makes warnings errors. */
  denyWarnings?: boolean;
}

/** A stretch of a file. `line` and `column` count from 1, and `from` and `to` index its string. */
export interface Location {
  file: string;
  line: number;
  column: number;
  from: number;
  to: number;
}

/** An error or a warning. */
export interface Diagnostic {
  severity: "error" | "warning";
  /** A stable name for its kind, such as `unknown-name`. */
  code: string;
  message: string;
  help: string | null;
  location: Location | null;
  related: { message: string; location: Location }[];
  /** Ways to put it right, the likeliest first. Each edit replaces a stretch with its `text`. */
  fixes: { title: string; edits: (Location & { text: string })[] }[];
}

export interface Compilation {
  /** The `.btc` file, unless there was an error. */
  readonly bytes: Uint8Array | undefined;
  readonly diagnostics: Diagnostic[];
  /** The diagnostics as the command prints them. */
  readonly rendered: string;
}

/** A text has errors. The message shows them all. */
export class CompileError extends TreeherdError {
  override name = "CompileError";
  readonly diagnostics: Diagnostic[];

  /** @internal */
  constructor({ rendered, diagnostics }: Compilation) {
    super(rendered);
    this.diagnostics = diagnostics;
  }
}

/** Compiles `.bt`, JSON or XML, as each path's extension says. Errors are in the result. */
export function compile(sources: Sources, options: CompileOptions = {}): Compilation {
  return guard(() => take(handOver(sources, options).compile()));
}

/** The first of `sources` in the standard layout. A syntax error throws a `CompileError`. */
export function format(sources: Sources): string {
  return new TextDecoder().decode(bytesOf(guard(() => take(handOver(sources, {}).format()))));
}

/** @internal */
export function bytesOf(compilation: Compilation): Uint8Array {
  if (!compilation.bytes) throw new CompileError(compilation);
  return compilation.bytes;
}

/** @internal */
export function filesOf(sources: Sources): Readonly<Record<string, string>> {
  return typeof sources === "object" && sources ? sources : { "tree.bt": sources };
}

/** @internal */
export function entriesOf(sources: Sources, options: CompileOptions): string[] {
  const entries = texts(record(options).entries ?? Object.keys(filesOf(sources)).slice(0, 1));
  if (entries.length === 0) throw new TreeherdError("there is no file to compile");
  return entries;
}

/** @internal */
export function handOver(sources: Sources, options: CompileOptions): wasm.Sources {
  const { strip = false, denyWarnings = false } = options;
  const raw = new wasm.Sources(entriesOf(sources, options), strip, denyWarnings);
  for (const [path, source] of Object.entries(filesOf(sources))) raw.add(path, text(source));
  return raw;
}

/** @internal */
export function take(outcome: wasm.Outcome): Compilation {
  const { bytes, diagnostics, rendered } = outcome;
  outcome.free();
  return { bytes, diagnostics: JSON.parse(diagnostics), rendered };
}
