import ants from "../../trees/ants.bt";
import galaxy from "../../trees/galaxy.bt";
import starlings from "../../trees/starlings.bt";
import world from "../../trees/world.bt";
import zombies from "../../trees/zombies.bt";

export const FIRST_EXAMPLE = { name: "Starlings", text: starlings };

export const EXAMPLES = new Map([
  [FIRST_EXAMPLE.name, FIRST_EXAMPLE.text],
  ["Zombies", zombies],
  ["Ants", ants],
  ["Galaxy", galaxy],
]);

/** What the compiler calls the text in the editor. */
export const FILE = "tree.bt";

/** The files of a compilation of `text`. */
export const sourcesOf = (text: string) => ({ [FILE]: text, "world.bt": world });

/** A program that declares all that the game knows. */
export const WORLD = sourcesOf('import "world.bt"  tree Idle { running }');
