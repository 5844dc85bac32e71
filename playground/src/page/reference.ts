import { describeLeaf, worldProgram } from "../game/contract.ts";
import { byId, make, withCode } from "./dom.ts";

/** Fills the World tab from the declarations of world.bt. */
export function showReference() {
  const { keys, leaves, enums } = worldProgram();
  const entry = (code: string, ...words: (Node | string)[]) => [
    make("dt", {}, make("code", {}, code)),
    make("dd", {}, ...words),
  ];
  const swatch = (name: string) => {
    const element = make("span", { className: "swatch" }, name);
    element.style.setProperty("--colour", `var(--${name.toLowerCase()})`);
    return element;
  };
  byId("world-keys", HTMLElement).append(
    ...keys.flatMap(({ name, type, doc }) => entry(`${name}: ${type}`, ...withCode(doc))),
  );
  byId("world-leaves", HTMLElement).append(
    ...leaves.flatMap((leaf) => entry(describeLeaf(leaf), ...withCode(leaf.doc))),
    ...enums.flatMap(({ name, variants }) => entry(`enum ${name}`, ...variants.map(swatch))),
  );
}
