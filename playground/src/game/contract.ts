// Which of a program's keys and leaves the game knows. It knows those that are declared as in world.bt.

import { type KeyInfo, type LeafInfo, Program } from "treeherd";
import { WORLD } from "../texts/examples.ts";

export interface Contract {
  /** The names of the keys that the game writes. */
  keys: Set<string>;
  /** The names of the leaves that the game does. */
  leaves: Set<string>;
  /** What becomes of the others, in words. */
  notes: string[];
}

const STAND_INS: Record<LeafInfo["kind"], string> = {
  action: "it succeeds after a second",
  updates: "it succeeds after a second",
  instant: "it just succeeds",
  condition: "it is false",
  cached: "it is false",
};

let world: Program | undefined;

/** All that world.bt declares. */
export function worldProgram() {
  world ??= Program.compile(WORLD);
  return world;
}

const describeKey = ({ kind, name, type }: KeyInfo) => `${kind} { ${name}: ${type} }`;

export function describeLeaf({ kind, name, params }: LeafInfo) {
  const list = params.map(({ name, type, passing }) =>
    [passing === "value" ? "" : `${passing} `, name, ": ", type].join(""),
  );
  return `${kind} ${name}${list.length > 0 ? `(${list.join(", ")})` : ""}`;
}

export function contractOf(program: Program): Contract {
  const contract: Contract = { keys: new Set(), leaves: new Set(), notes: [] };
  const note = (name: string, expected: string | undefined, outcome: string) => {
    const problem = expected ? `is not the game's \`${expected}\`` : "is unknown to the game";
    contract.notes.push(`\`${name}\` ${problem}, so ${outcome}.`);
  };
  for (const key of program.keys) {
    const namesake = worldProgram().keys.find(({ name }) => name === key.name);
    const expected = namesake && describeKey(namesake);
    if (expected === describeKey(key) && key.shape === "single") contract.keys.add(key.name);
    else if (key.kind === "property") note(key.name, expected, "it holds what the tree sets");
    else if (expected) note(key.name, expected, "only the tree writes it");
  }
  for (const leaf of program.leaves) {
    const namesake = worldProgram().leaves.find(({ name }) => name === leaf.name);
    const expected = namesake && describeLeaf(namesake);
    if (expected === describeLeaf(leaf)) contract.leaves.add(leaf.name);
    else note(leaf.name, expected, STAND_INS[leaf.kind]);
  }
  return contract;
}
