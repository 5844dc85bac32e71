// The recording, as `view/data.rs` writes it. Frames are counted from 0, the first that was kept.

/**
 * A value over time: for each change, the frames since the change before and then the new value.
 * The first change is counted from frame -1.
 * @typedef {number[]} Changes
 */

/**
 * A line of the tree. Those below it follow at once.
 * @typedef {object} RowData
 * @property {number} node The VM's id for it.
 * @property {string} action The name of the action that it runs, if any.
 * @property {string} text
 * @property {string} place Its position in source.
 * @property {string} doc
 * @property {number} depth
 * @property {boolean} leaf Whether it is an action or an instant.
 * @property {boolean} subtree Whether it is the use of a tree.
 */

/**
 * @typedef {object} AgentData
 * @property {number} slot
 * @property {Changes} name The text of what a scenario called it.
 * @property {Changes} presence Indexes `PRESENCES`.
 * @property {Changes} spawns 1, at each frame in which the slot got a new agent.
 * @property {Changes} wakes 1, at each frame with a tick.
 * @property {Changes} aborts At each frame with an abort, the row of the innermost node.
 * @property {Changes} doing The text of the running leaves.
 * @property {Changes} why Indexes `explanations`.
 * @property {(ProgramTracks | null)[]} parts For each part, if the agent was recorded in it.
 */

/**
 * The tracks that go by one part's program.
 * @typedef {object} ProgramTracks
 * @property {number} first The first frame that is known.
 * @property {Changes[]} phases For each row; see `phaseOf`.
 * @property {Changes[]} verdicts For each row; indexes `VERDICTS`.
 * @property {Changes[]} cooldowns For each row; a text.
 * @property {Changes[]} keys For each key, the text of its value.
 * @property {Changes[]} lets For each `let`, likewise.
 * @property {Changes[]} events For each event, the text of what last became of it.
 */

/**
 * A line of an explanation: the texts of its topic, words and position, the row it speaks of,
 * and its links: each a text, a slot, and a frame unless that is the line's own.
 * @typedef {[number, number, number, number | null, [number, number, number | null][]]} LineData
 */

/**
 * A key, a `let` or an event.
 * @typedef {object} Declared
 * @property {number} id Its place among an agent's tracks.
 * @property {string} name
 * @property {string} note For a `let`, what it stands for.
 * @property {string} doc
 * @property {boolean} derived Whether it is worked out, and so not the game's to be set.
 */

/**
 * @typedef {object} Program
 * @property {string} id Equal for programs that are equal in all the rest.
 * @property {string} tree
 * @property {RowData[]} rows
 * @property {Declared[]} keys
 * @property {Declared[]} lets
 * @property {Declared[]} events
 */

/**
 * The frames from one reload to the next, and the crowd's totals for them.
 * @typedef {object} Part
 * @property {number} from
 * @property {number} to The frame after its last.
 * @property {Program} program
 * @property {string} work
 * @property {number} allTicks Those that `causes` are of, with those of forgotten frames.
 * @property {boolean} estimated Whether `visits` and `causes` come from a sample of the crowd.
 * @property {number[]} visits For each row.
 * @property {{line: number, ticks: number}[]} causes The commonest first.
 */

/**
 * @typedef {object} RecordingData
 * @property {string} summary
 * @property {string} firstFrame Its number, which may be too large for a `number`.
 * @property {number[]} steps For each frame, the microseconds since the frame before.
 * @property {number[]} ticks For each frame.
 * @property {Part[]} parts At least one.
 * @property {{frame: number, text: string}[]} marks Each reload, load and rollback, in order.
 * @property {AgentData[]} agents
 * @property {string[]} texts The first is empty.
 * @property {LineData[]} lines
 * @property {[number, number[]][]} explanations The text of a headline, and some of `lines`.
 */

const PRESENCES = /** @type {const} */ (["unknown", "vacant", "present", "suspended", "deferred"]);
const PHASES = /** @type {const} */ ([
  "unseen",
  "running",
  "succeeded",
  "failed",
  "aborted",
  "skipped",
  "dropped",
  "running",
]);
const VERDICTS = /** @type {const} */ (["", "false", "true"]);

/**
 * A value of a `phases` track. `earlier` is how the node stopped before that in the same frame.
 * One that was found running has no known start.
 * @param {number} value
 */
function phaseOf(value) {
  const [last, earlier] = [value % PHASES.length, Math.floor(value / PHASES.length)];
  return { phase: PHASES[last], earlier: PHASES[earlier], wasFound: last === PHASES.length - 1 };
}

/** @type {Program} */
const NO_PROGRAM = { id: "", tree: "", rows: [], keys: [], lets: [], events: [] };

/**
 * `Viewer.load` replaces it, and frames are then counted from another one. So what outlasts a
 * repaint keeps a frame's number, and no index into this.
 * @type {RecordingData}
 */
let recording = {
  summary: "",
  firstFrame: "0",
  steps: [],
  ticks: [],
  parts: [
    {
      from: 0,
      to: 0,
      program: NO_PROGRAM,
      work: "",
      allTicks: 0,
      estimated: false,
      visits: [],
      causes: [],
    },
  ],
  marks: [],
  agents: [],
  texts: [""],
  lines: [],
  explanations: [[0, []]],
};
let frameCount = 0;

/** @param {RecordingData} data */
function setRecording(data) {
  recording = data;
  frameCount = data.ticks.length;
}

/** The part that has `frame`, or else the last. @param {number} frame */
function partAt(frame) {
  return recording.parts.find((part) => frame < part.to) ?? lastPart();
}

function lastPart() {
  return recording.parts[recording.parts.length - 1];
}

/** The number that users know a frame by. @param {number} frame */
function frameName(frame) {
  return String(BigInt(recording.firstFrame) + BigInt(frame));
}

/** The frame with this number, which may not be in the recording. @param {string} name */
function frameNamed(name) {
  return Number(BigInt(name) - BigInt(recording.firstFrame));
}

/** The digits of a number as someone typed it, if it is one. @param {string} text */
function digitsOf(text) {
  const digits = text.replace(/[\s,_]/g, "");
  return /^\d+$/.test(digits) ? String(BigInt(digits)) : undefined;
}

/** The nearest frame that the recording has. @param {number} frame */
function clamped(frame) {
  return Math.max(0, Math.min(frame, frameCount - 1));
}
