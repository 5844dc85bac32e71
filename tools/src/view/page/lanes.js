// The lanes of the timeline. Each draws a range of frames in a bounded number of elements.

/**
 * @typedef {object} Lane
 * @property {string} name
 * @property {(from: number, to: number) => Element} draw
 */

/** Frames share a column when there are more of them than this. */
const MOST_COLUMNS = 600;
/** The share of a lane's width that a mark takes. */
const MARK_WIDTH = 0.004;
/** About the width that a name needs. */
const NAME_PIXELS = 45;

/**
 * @param {string} classes
 * @param {number} from
 * @param {number} to
 * @param {(from: number, to: number) => number} height Of these frames' column, from 0 to 1.
 * @param {number} widest The most that a column takes of the lane's width.
 */
function columns(classes, from, to, height, widest = 1) {
  const count = Math.min(to - from, MOST_COLUMNS);
  const edge = (/** @type {number} */ index) => from + Math.floor((index * (to - from)) / count);
  const gap = Math.max(0, (1 - widest * count) / 2);
  let outline = "";
  for (let index = 0; index < count; index++) {
    const top = 1 - height(edge(index), edge(index + 1));
    if (top < 1) outline += `M${index + gap} 1V${top.toFixed(3)}H${index + 1 - gap}V1z`;
  }
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  setAttribute(svg, "class", classes);
  setAttribute(svg, "viewBox", `0 0 ${count} 1`);
  setAttribute(svg, "preserveAspectRatio", "none");
  setAttribute(path, "d", outline);
  svg.append(path);
  return svg;
}

/**
 * A mark for each change of `track`; taller where more of them share it.
 * @param {string} name
 * @param {string} classes
 * @param {Track} track
 * @returns {Lane}
 */
function markLane(name, classes, track) {
  /** @param {number} from @param {number} to */
  const height = (from, to) => {
    const count = track.countUntil(to - 1) - track.countUntil(from - 1);
    return count && 0.4 + (0.6 * count) / (to - from);
  };
  return { name, draw: (from, to) => columns(classes, from, to, height, MARK_WIDTH) };
}

/**
 * The running leaves, by name where there is room. Those too brief to draw are hatched.
 * @param {Agent} agent
 * @returns {Lane}
 */
function doingLane(agent) {
  /** @param {number} from @param {number} to */
  const draw = (from, to) => {
    const lane = make("div", "stretches");
    /** @param {number} start @param {number} end @param {string} classes @param {string} text */
    const add = (start, end, classes, text) => {
      if (!text || end <= start) return;
      const width = (end - start) / (to - from);
      const stretch = make("span", classes, width * innerWidth > NAME_PIXELS ? text : "");
      stretch.title = tooltip(text);
      stretch.style.left = percent((start - from) / (to - from));
      stretch.style.width = percent(width);
      lane.append(stretch);
    };
    for (const it of agent.presence.stretches(from, to)) {
      if (PRESENCES[it.value] === "unknown") add(it.from, it.to, "unknown", "not recorded");
    }
    let drawn = from;
    for (const it of agent.doing.stretches(from, to)) {
      if (it.to - it.from < MARK_WIDTH * (to - from)) continue;
      add(drawn, it.from, "brief", "brief actions");
      add(it.from, it.to, "", recording.texts[it.value]);
      drawn = it.to;
    }
    add(drawn, to, "brief", "brief actions");
    return lane;
  };
  return { name: "ran", draw };
}

/**
 * Tall where the selected node ran, and short where it only ended.
 * @param {NodeHistory | undefined} node
 * @returns {Lane}
 */
function nodeLane(node) {
  if (!node) return { name: "node", draw: () => make("div", "hint", "Select one in the tree") };
  /** @param {number} from @param {number} to */
  const height = (from, to) => {
    const phases = Array.from(node.phases.stretches(from, to), (it) => phaseOf(it.value).phase);
    if (phases.includes("running")) return 1;
    const last = node.phases.at(to - 1);
    return last.since >= from && last.value > 0 ? 0.4 : 0;
  };
  return { name: node.name, draw: (from, to) => columns("runs", from, to, height) };
}

/**
 * The crowd's ticks. The scale leaves out rare peaks, such as the first frame's, since they would
 * flatten all the rest.
 * @returns {Lane}
 */
function tickLane() {
  /** @param {number} from @param {number} to */
  const most = (from, to) => recording.ticks.slice(from, to).reduce((a, b) => Math.max(a, b), 0);
  /** @param {number} from @param {number} to */
  const draw = (from, to) => {
    const busiest = recording.ticks.slice(from, to).sort((a, b) => b - a);
    const [peak, usual] = [busiest[0], busiest[Math.floor(busiest.length / 100)]];
    const top = usual > 0 ? Math.min(peak, 2 * usual) : peak;
    /** @param {number} start @param {number} end */
    const height = (start, end) => {
      const ticks = most(start, end);
      return ticks && Math.max(0.03, Math.min(ticks / top, 1));
    };
    const scale = `0 to ${grouped(top)} ticks${peak > top ? `; peak ${grouped(peak)}` : ""}`;
    return make("div", "ticks", columns("", from, to, height), make("span", "scale", scale));
  };
  return { name: "ticks", draw };
}

/** @param {Agent} agent @param {NodeHistory | undefined} node */
function agentLanes(agent, node) {
  const [wakes, aborts] = [
    markLane("woke", "wakes", agent.wakes),
    markLane("aborts", "aborts", agent.aborts),
  ];
  return [wakes, doingLane(agent), aborts, nodeLane(node)];
}
