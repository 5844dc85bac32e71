/** One node of a tree, with its subtrees written out in place. */
export interface NodeInfo {
  /** The index of the node above it, or `null` for the root. */
  readonly parent: number | null;
  /** Such as `reactive selector`. It is `leaf` for a leaf, and `tree` for a tree. */
  readonly keyword: string;
  /** The leaf that it calls, or the tree that it is. Otherwise it is empty. */
  readonly name: string;
  /** The name that its author gave it, or else empty. */
  readonly label: string;
  /** Where it was written, counting from 1. It is `null` in a stripped program. */
  readonly position: { file: string; line: number; column: number } | null;
}

/** Where an agent stands with a node. `ready` is neither running nor with a result that is kept. */
export type NodeState = "ready" | "running" | "succeeded" | "failed";

/** @internal */
export const NODE_STATES: readonly NodeState[] = ["ready", "running", "succeeded", "failed"];
