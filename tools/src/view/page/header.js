/** The title, the choice of agent and view, and the notice below them. */
class Header {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.chooser = /** @type {HTMLSelectElement} */ (byId("agent"));
    this.options = new Redrawn(this.chooser);
    this.chooser.onchange = () => viewer.choose(Number(this.chooser.value));
  }

  show() {
    const { slot, part, watched, isCurrent } = this.viewer;
    const title = `${isolatedText(part.program.tree)} · Treeherd`;
    if (document.title !== title) document.title = title;
    setText(byId("title"), part.program.tree);
    setText(byId("summary"), recording.summary);
    const states = { waiting: false, agent: !!watched, crowd: !watched, outdated: !isCurrent };
    for (const [name, holds] of Object.entries(states)) document.body.classList.toggle(name, holds);
    setAttribute(byId("show-agent"), "aria-pressed", !!watched);
    setAttribute(byId("show-crowd"), "aria-pressed", !watched);

    const isEmpty = recording.agents.length === 0;
    const isMissing = slot !== undefined && !recording.agents.some((agent) => agent.slot === slot);
    const options = recording.agents.map((agent) => [this.describe(agent), String(agent.slot)]);
    if (isMissing) options.push([`Agent ${slot} · not recorded`, String(slot)]);
    this.options.show(options, () =>
      options.map(([text, value]) => new Option(isolatedText(text), value)),
    );
    if (this.chooser.value !== String(slot)) this.chooser.value = String(slot);
    this.chooser.toggleAttribute("hidden", isEmpty);
    byId("show-agent").toggleAttribute("disabled", isEmpty);

    const { wantedFrame, frame, problem } = this.viewer;
    const isOutside = wantedFrame && frameCount > 0 && wantedFrame !== frameName(frame);
    const notices = [
      problem,
      isMissing && `Agent ${slot} is not in the recording.`,
      isOutside && `Frame ${wantedFrame} is not in the recording. This is the nearest.`,
    ];
    setText(byId("notice"), notices.filter(Boolean).join(" "));
  }

  /** A count that kept changing would close the list while it is open. @param {AgentData} agent */
  describe({ slot, name, wakes }) {
    const names = name
      .filter((text, at) => at % 2 === 1 && text)
      .map((text) => recording.texts[text]);
    const known = names.length > 0 ? ` (${[...new Set(names)].join(", ")})` : "";
    const count = this.viewer.isFed ? "" : ` · ${counted(wakes.length / 2, "wake-up")}`;
    return `Agent ${slot}${known}${count}`;
  }
}
