import { bytesOf, type CompileOptions, compile, type Sources } from "./compile.js";
import type { NodeInfo } from "./nodes.js";
import { bytes, Owned, text } from "./owned.js";
import * as wasm from "./treeherd.js";

interface Typed {
  readonly name: string;
  /** As a tree writes it: `float`, say, or an enum's name. For a list, that of its items. */
  readonly type: string;
}

interface Declaration {
  readonly name: string;
  /** Its `///` text. */
  readonly doc: string;
}

export interface KeyInfo extends Declaration, Typed {
  readonly kind: "blackboard" | "shared" | "group" | "property";
  readonly shape: "single" | "timer" | "list";
  /** For a list, the most items that it can have. */
  readonly capacity: number | null;
  /** For a key that is declared inside a tree, the one tree whose agents have it. */
  readonly privateTo: string | null;
}

export interface EventInfo extends Declaration {
  readonly fields: readonly Typed[];
}

export interface LeafInfo extends Declaration {
  readonly kind: "action" | "updates" | "instant" | "condition" | "cached";
  readonly params: readonly (Typed & { readonly passing: "value" | "list" | "out" | "out list" })[];
}

export interface EnumInfo extends Declaration {
  readonly variants: readonly string[];
}

/** A verified `.btc` file, and what it declares. */
export class Program {
  declare readonly trees: readonly string[];
  declare readonly defaultTree: string;
  declare readonly keys: readonly KeyInfo[];
  declare readonly events: readonly EventInfo[];
  declare readonly leaves: readonly LeafInfo[];
  declare readonly enums: readonly EnumInfo[];
  /** @internal */
  readonly raw: Owned<wasm.Program>;
  /** @internal */
  readonly params: ReadonlyMap<string, LeafInfo["params"]>;

  private constructor(file: Uint8Array) {
    this.raw = new Owned("program", () => new wasm.Program(file));
    Object.assign(this, JSON.parse(this.raw.use((raw) => raw.declarations())));
    this.params = new Map(this.leaves.map((leaf) => [leaf.name, leaf.params]));
  }

  /** Loads what `treeherd compile` or `compile` gave. */
  static load(file: Uint8Array | ArrayBuffer): Program {
    return new Program(bytes(file));
  }

  /** Compiles and loads, or throws a `CompileError`. Use `compile` to see warnings. */
  static compile(sources: Sources, options?: CompileOptions): Program {
    return new Program(bytesOf(compile(sources, options)));
  }

  /** The nodes of a tree, each before its children. `Crowd.nodeStates` has the same order. */
  nodes(tree = this.defaultTree): NodeInfo[] {
    return JSON.parse(this.raw.use((raw) => raw.nodes(text(tree))));
  }

  /** Gives its memory back now, rather than when it is collected. Its crowds go on running. */
  free(): void {
    this.raw.free();
  }
}
