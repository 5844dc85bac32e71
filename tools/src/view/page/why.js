// The explanation of a frame. Its lines are those of `treeherd why`.

/** A string in quotes, or code in backticks. A backtick within a string is only a character. */
const QUOTED = /("(?:\\.|[^"\\])*"|`(?:"(?:\\.|[^"\\])*"|[^`"])*`)/;

/** One of the recording's lines, in a form that outlasts the recording. @param {number} line */
function lineAt(line) {
  const { texts } = recording;
  const [topic, text, position, row, links] = recording.lines[line];
  const agents = links.map(([name, slot, frame]) => ({
    name: texts[name],
    slot,
    frame: frame === null ? undefined : frameName(frame),
  }));
  return { topic: texts[topic], text: texts[text], position: texts[position], row, agents };
}

/** @typedef {ReturnType<typeof lineAt>} Line */

/** A line, with links to its node and to other agents. @param {Line} line @param {Viewer} viewer */
function linkedLine({ text, position, row, agents }, viewer) {
  const parts = text.split(QUOTED).map((part, index) => {
    const isCode = index % 2 === 1 && part.startsWith("`");
    return isCode ? make("code", "", part.slice(1, -1)) : part;
  });
  const places = agents.map(({ name, slot, frame }) =>
    link(`→\u00a0${name}`, () => {
      viewer.choose(slot);
      if (frame) viewer.goTo(frame);
    }),
  );
  if (row !== null) places.unshift(viewer.tree.linkTo(position || "show", row));
  for (const place of places) place.className = "where";
  return [...parts, ...places.flatMap((place) => [" ", place])];
}

/** The frame's explanation and, below it while the agent sleeps, that of its latest wake-up. */
class WhyPane {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.now = new Redrawn(byId("why"));
    this.earlier = new Redrawn(byId("earlier"));
  }

  /** @param {Agent} agent @param {number} frame */
  show(agent, frame) {
    const [status, woke] = [agent.status(frame), agent.wakes.at(frame).since];
    const explanation = (/** @type {number} */ at) =>
      recording.explanations[agent.why.at(at).value];
    // A screen reader could not keep up with a running game.
    setAttribute(byId("why"), "aria-live", this.viewer.isLatest ? "off" : "polite");

    if (status === "unknown") {
      const first = agent.presence.beside(frame, 1);
      const ever = agent.presence.frames.length > 0 ? "later " : "";
      if (first < frameCount)
        this.say(this.now, `The history of agent ${agent.slot} begins at `, first, []);
      else
        this.say(this.now, `No ${ever}frame of agent ${agent.slot} was recorded.`, undefined, []);
    } else {
      const [headline, lines] = explanation(frame);
      const name = recording.texts[agent.name.at(frame).value];
      const title = `Agent ${agent.slot}${name && ` (${name})`}: ${recording.texts[headline]}`;
      this.say(this.now, title, undefined, lines);
    }
    if (status === "asleep" && woke >= agent.first) {
      this.say(this.earlier, "It last woke in ", woke, explanation(woke)[1]);
    } else {
      this.earlier.show(null, () => []);
    }
  }

  /**
   * @param {Redrawn} pane
   * @param {string} heading
   * @param {number | undefined} frame One to link to, at the end of the heading.
   * @param {number[]} pooled
   */
  say(pane, heading, frame, pooled) {
    const [lines, names] = [pooled.map(lineAt), frame === undefined ? [] : [frameName(frame)]];
    pane.show([heading, names, lines], () => {
      const links = names.map((name) => link(`frame ${name}`, () => this.viewer.goTo(name)));
      const entries = lines.flatMap((line) => [
        make("dt", "", line.topic),
        make("dd", classes({ cause: line.topic === "cause" }), ...linkedLine(line, this.viewer)),
      ]);
      return [make("p", "", heading, ...links), make("dl", "", ...entries)];
    });
  }
}
