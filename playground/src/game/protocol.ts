// What the page and the game's worker say to each other. Each request has one answer.

import type { Point } from "./field.ts";

/** A text that has compiled. */
export interface Build {
  bytes: Uint8Array;
  /** The keys that the text names. With its import, the program has all of world.bt's. */
  namedKeys: Set<string>;
}

export type Request =
  /** The first request. */
  | { type: "init"; wasm: WebAssembly.Module }
  /** Begins again with new units, and runs the first `skipMs` unseen. */
  | { type: "start"; build: Build; skipMs: number }
  /** Moves the units to another program. */
  | { type: "reload"; build: Build }
  | { type: "frame"; ms: number; pointer: Point | undefined; wantsReplay: boolean }
  /** Begins to record the unit that is nearest to a point. */
  | { type: "pick"; point: Point }
  /** Asks for the recording as it stands. */
  | { type: "replay" };

export interface Answer {
  loaded?: Loaded;
  picture?: Picture;
  work?: Work;
  /** It is null once no unit is chosen. */
  replay?: Replay | null;
  /** Why the game cannot go on. */
  failure?: string;
}

/** What came of a start or a reload. Its texts may have code between backticks. */
export interface Loaded {
  summary: string;
  isLossless: boolean;
  /** A line for each thing that was added, reset or dropped. */
  changes: string[];
  /** A line for each leaf or key that the game does not know. */
  notes: string[];
}

export interface Picture {
  positions: Float32Array;
  colours: Uint8Array;
  pointer: Point;
  /** Where the chosen unit is. */
  mark: Point | undefined;
}

/** What a frame cost. */
export interface Work {
  units: number;
  /** Of the whole frame of the game, without the drawing. */
  ms: number;
  ticks: number;
  /** How many units the budget has left for a later frame. */
  waiting: number;
  /** What went wrong in a tree. */
  fault: string | undefined;
}

export interface Replay {
  /** Tells one choice of a unit from the next. */
  choice: number;
  slot: number;
  /** The JSON that the replay page takes. */
  data: string;
  hasDied: boolean;
}
