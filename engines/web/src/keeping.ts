import { Owned } from "./owned.js";
import * as wasm from "./treeherd.js";

/** A crowd at one moment, to roll back to. `Crowd.snapshot` fills it. */
export class Snapshot {
  /** @internal */
  readonly raw = new Owned("snapshot", () => new wasm.Snapshot());

  /** Gives its memory back now, rather than when it is collected. */
  free(): void {
    this.raw.free();
  }
}

/** What a reload or a load did with the agents' state. */
export interface Report {
  /** Whether nothing was reset or dropped. */
  lossless: boolean;
  /** A line for each entry that was not simply kept. */
  text: string;
  entries: {
    subject:
      | ("key" | "event" | "node" | "field" | "change" | "result" | "count" | "argument")
      | ("cooldown" | "turn" | "answer" | "stream" | "group");
    name: string;
    fate: "kept" | "reset" | "dropped" | "added";
    /** How many agents it concerns. */
    agents: number;
  }[];
}

export interface RecordOptions {
  /** How many of the latest frames are kept: by default 10,000. */
  frames?: number;
  /** The memory for one recorded agent: by default 4 MiB. */
  bytesPerAgent?: number;
  /** Counts visits and wake-ups for the whole crowd, which slows it. */
  countCrowd?: boolean;
  /** The number of the first frame: by default 1. */
  firstFrame?: number;
}
