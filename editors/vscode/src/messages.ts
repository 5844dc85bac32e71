// What the drawing's panel and its page say to each other.

export interface Picture {
  /** The trees of the file. */
  trees: string[];
  /** The one that is drawn. */
  tree: string;
  /** Each node in it has its id in `data-node`. */
  svg: string;
}

export type ToPage =
  | ({ kind: "picture" } & Picture)
  /** The ids of the nodes at the cursor. */
  | { kind: "mark"; ids: string[] }
  /** Why the picture is out of date; empty if it is not. */
  | { kind: "stale"; reason: string };

export type FromPage =
  { kind: "ready" } | { kind: "pick"; tree: string } | { kind: "reveal"; id: string };
