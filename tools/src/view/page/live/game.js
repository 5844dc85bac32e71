// What is known of the game, as `live/update.rs` writes it, and the way to ask things of it.

/**
 * @typedef {object} Breakpoint
 * @property {number} id
 * @property {number} node
 * @property {string} text
 * @property {string} place
 * @property {"enters" | "ends" | "aborts"} on
 * @property {number | null} slot With none, it is for any agent.
 * @property {string} test
 * @property {number} hits
 * @property {string | null} lost Why the game does not have it.
 */

/**
 * Where a breakpoint or the game's pick sends the page.
 * @typedef {{id: number, slot: number, text: string, hit: {frame: string, node: number | null} | null}} Focus
 */

/**
 * A key, or a field of an event.
 * @typedef {{name: string, type: string, choices: string[]}} Typed
 */

/**
 * @typedef {object} Game
 * @property {number} change Counts the changes to all this.
 * @property {number} begun The change at which this crowd, or this run of the game, came on show.
 * @property {string} name
 * @property {"running" | "paused" | "ignoresPause" | "idle" | "disconnected"} pace
 * @property {string | null} problem Why it is disconnected.
 * @property {{name: string, agents: number}[]} crowds
 * @property {string | null} chosen
 * @property {number[]} watched Slots, the latest last.
 * @property {Breakpoint[]} breakpoints
 * @property {number[]} armed The ids of those that the game has.
 * @property {Focus | null} focus
 * @property {boolean} hasEarlier Whether the frames from before `begun` can be downloaded.
 * @property {boolean} isAhead Whether its tree is newer than any frame.
 * @property {{actions: string[], keys: Typed[], events: {name: string, fields: Typed[]}[]}} declarations
 */

/**
 * As `live/request.rs` reads it.
 * @typedef {{frame: string, node: number}} Shown
 * @typedef {{do: "pause" | "step" | "resume"}
 *   | {do: "choose", crowd: string}
 *   | {do: "watch", agent: string}
 *   | {do: "unwatch", slot: number}
 *   | {do: "find", action: string | null, test: string, from: number}
 *   | {do: "count", on: boolean}
 *   | {do: "setBreakpoint", at: Shown, on: string, slot: number | null, test: string}
 *   | {do: "clearBreakpoint", id: number}
 *   | {do: "write", slot: number, key: string, value: string}
 *   | {do: "send", slot: number | null, event: string, fields: string[]}
 *   | {do: "force", slot: number, at: Shown, success: boolean}} GameRequest
 */

/** @type {Game} */
const game = {
  change: 0,
  begun: 0,
  name: "",
  pace: "idle",
  problem: null,
  crowds: [],
  chosen: null,
  watched: [],
  breakpoints: [],
  armed: [],
  focus: null,
  hasEarlier: false,
  isAhead: false,
  declarations: { actions: [], keys: [], events: [] },
};

const TOKEN = new URLSearchParams(location.search).get("token") ?? "";

/** Why something was not done. */
class Problem extends Error {
  /** @param {string} message @param {number | null} field Which typed value is at fault. */
  constructor(message, field = null) {
    super(message);
    this.field = field;
  }
}

/**
 * Asks `treeherd live` for something, or throws a `Problem`.
 * @param {string} path
 * @param {Record<string, string>} query
 * @param {RequestInit} [options]
 */
async function fromServer(path, query, options) {
  const address = `${path}?${new URLSearchParams({ token: TOKEN, ...query })}`;
  const stopped = () => Promise.reject(new Problem("`treeherd live` has stopped"));
  // Under the page's own policy, a post may give its origin as `null`, which is refused.
  const sent = fetch(address, { ...options, referrer: "", referrerPolicy: "same-origin" });
  const response = await sent.catch(stopped);
  const body = await response.blob().catch(stopped);
  if (response.ok) return body;
  if (response.status !== 422) throw new Problem(await body.text());
  const { message, field } = JSON.parse(await body.text());
  throw new Problem(message, field);
}

/** @param {GameRequest} request @returns {Promise<{slots: number[], total: number}>} */
async function askGame(request) {
  const body = await fromServer("request", {}, { method: "POST", body: JSON.stringify(request) });
  return JSON.parse(await body.text());
}

/** A row of the tree on show, as a request names it. @param {Row} row @returns {Shown} */
function shownNode(row) {
  return { frame: frameName(viewer.frame), node: row.data.node };
}
