// What the tree's rows show: one agent's states, or the crowd's visits.

const MARKS = {
  unseen: "",
  running: "▶",
  succeeded: "✓",
  failed: "✕",
  aborted: "■",
  skipped: "↷",
  dropped: "□",
};

/**
 * @param {Tree} tree
 * @param {Agent} agent
 * @param {number} frame
 * @returns {(row: Row) => Look}
 */
function stateLooks(tree, agent, frame) {
  if (!agent.isSeen(frame)) return () => ({ classes: "unseen" });
  const latestTick = agent.latestTick(frame);
  return (row) => {
    const { value, since } = agent.phases[row.index].at(frame);
    const { phase, earlier, wasFound } = phaseOf(value);
    const asked = agent.verdicts[row.index].at(frame);
    const [verdict, isFresh] = [VERDICTS[asked.value], asked.since >= latestTick];
    const cooldown = recording.texts[agent.cooldowns[row.index].at(frame).value];
    const inside = row.folded ? runningLeaves(tree.below(row), agent, frame) : [];
    const now = phase !== "unseen" && !wasFound && since === frame;
    const isTwofold = now && earlier !== "unseen";
    const state = wasFound ? phase : stateText(phase, since, agent, frame);
    return {
      classes: classes({
        [phase]: true,
        fresh: since >= latestTick,
        now,
        interrupted: isTwofold && earlier === "aborted",
      }),
      mark: MARKS[phase],
      verdict: verdict && (isFresh ? verdict : `${verdict} ${agent.when(asked.since)}`),
      verdictClasses: classes({ yes: verdict === "true", fresh: isFresh }),
      inside: [cooldown, ...inside.map((leaf) => `▶ ${leaf.data.text}`)].join("  ").trim(),
      state: isTwofold ? `● ${earlier}, then ${phase}` : state,
    };
  };
}

/**
 * @param {keyof typeof MARKS} phase
 * @param {number} since
 * @param {Agent} agent
 * @param {number} frame
 */
function stateText(phase, since, agent, frame) {
  if (phase === "unseen") return "";
  if (since === frame) return `● ${phase}`;
  if (phase !== "running") return `${phase} ${agent.when(since)}`;
  return since < agent.first ? phase : `${phase} since ${frameName(since)}`;
}

/**
 * The running leaves among `rows`, or else the last of them that runs, such as a loop that waits.
 * @param {Row[]} rows
 * @param {Agent} agent
 * @param {number} frame
 */
function runningLeaves(rows, agent, frame) {
  const running = rows.filter((row) => isRunning(row, agent, frame));
  const leaves = running.filter((row) => row.children.length === 0);
  return leaves.length > 0 ? leaves : running.slice(-1);
}

/** @param {Row} row @param {Agent} agent @param {number} frame */
function isRunning(row, agent, frame) {
  return phaseOf(agent.phases[row.index].at(frame).value).phase === "running";
}

/**
 * Whether nothing directly below `row` runs, or took part in the latest tick.
 * @param {Row} row
 * @param {Agent} agent
 * @param {number} frame
 */
function isIdle(row, agent, frame) {
  const isActive = (/** @type {Row} */ child) => {
    const { value, since } = agent.phases[child.index].at(frame);
    return phaseOf(value).phase === "running" || (value > 0 && since >= agent.latestTick(frame));
  };
  return !row.children.some(isActive);
}

/**
 * A folded row counts the visits of all that it hides.
 * @param {Tree} tree
 * @param {Part} part
 * @returns {(row: Row) => Look}
 */
function visitLooks(tree, part) {
  const visits = (/** @type {Row} */ row) =>
    part.visits.slice(row.index, row.folded ? row.end : row.index + 1).reduce((a, b) => a + b);
  const isCounted = part.causes.length > 0;
  const most = tree.shown().reduce((most, row) => Math.max(most, visits(row)), 1);
  return (row) => ({
    classes: visits(row) > 0 ? "visited" : "unseen",
    inside: row.folded ? `with ${counted(row.end - row.index - 1, "node")}` : "",
    state: isCounted ? roughly(part) + counted(visits(row), "visit") : "",
    share: visits(row) / most,
  });
}
