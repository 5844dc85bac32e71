// The facts of the field that the game and the page share.

/** In metres. The middle is (0, 0), and y points up. */
export const WIDTH = 120;
export const HEIGHT = 100;
export const UNITS = 20_000;
/** A dead unit keeps its slot for a frame, while its successor needs one at once. */
export const SLOTS = 2 * UNITS;

/** The variants of `Colour` in world.bt. */
export const COLOURS = [
  "Grey",
  "Red",
  "Orange",
  "Yellow",
  "Green",
  "Teal",
  "Blue",
  "Purple",
  "Pink",
];
/** In place of a colour's index: the slot has no unit. */
export const VACANT = 255;

export type Point = readonly [x: number, y: number];

/** Holds `value` within an `extent` about zero. NaN, which a tree can compute, is zero. */
export const within = (value: number, extent: number) =>
  Math.max(-extent / 2, Math.min(extent / 2, value || 0));

/** Reads a column at an index that is known to be in it. */
export const at = (column: ArrayLike<number>, index: number) => column[index] as number;
