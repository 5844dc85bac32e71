/**
 * Which agent, frame and view are chosen, and the panes that show them. It sends a `show` event
 * after each repaint.
 */
class Viewer extends EventTarget {
  /** @param {boolean} isFed Whether `load` is to be called again as the game goes on. */
  constructor(isFed) {
    super();
    this.isFed = isFed;
    // What the user asked for, which the recording may not have, or not yet.
    /** @type {number | undefined} */
    this.slot = undefined;
    /** A frame's number. With none, the latest is shown. @type {string | undefined} */
    this.wantedFrame = undefined;
    this.wantsCrowd = false;
    /** What was wrong with the address, until the user moves on. */
    this.problem = "";

    // What is on show.
    this.frame = 0;
    this.part = lastPart();
    /** None in the crowd's view. @type {Agent | undefined} */
    this.watched = undefined;
    /** @type {NodeHistory | undefined} */
    this.node = undefined;
    /** @type {Lane[]} */
    this.lanes = [];
    /** The rows that were last scrolled to. */
    this.followed = "";

    this.header = new Header(this);
    this.tree = new Tree({ folded: () => this.keepFolds(), selected: () => this.rearrange() });
    this.timeline = new Timeline(this);
    this.why = new WhyPane(this);
    this.crowd = new CrowdPanes(this);
    /** @type {ValuePanes | undefined} */
    this.values = undefined;
    this.follows = /** @type {HTMLInputElement} */ (byId("follow"));
    this.foldsIdle = /** @type {HTMLInputElement} */ (byId("fold-idle"));
  }

  /** Whether it moves on to each new frame. */
  get isLatest() {
    return this.wantedFrame === undefined;
  }

  /** Whether the program on show is the one that the game runs now. */
  get isCurrent() {
    return this.part.program.id === lastPart().program.id;
  }

  get isLoaded() {
    return lastPart().program !== NO_PROGRAM;
  }

  /** Shows a recording in place of the last, and keeps the user's place. @param {RecordingData} data */
  load(data) {
    const wasLoaded = this.isLoaded;
    setRecording(data);
    if (wasLoaded) {
      this.rearrange();
      this.follow({ onlyIfNew: true });
    } else {
      const address = readAddress();
      this.open({
        ...address,
        slot: this.slot ?? address.slot,
        frame: this.wantedFrame ?? address.frame,
      });
    }
  }

  /** @param {Address & {problem: string}} address */
  open({ slot, frame, row, isCrowd, problem }) {
    if (!this.isLoaded) return;
    const agent = recording.agents.find((it) => it.slot === (slot ?? it.slot));
    const first = Math.min(new Track(agent?.presence).frames[0] ?? 0, frameCount - 1);
    this.wantedFrame = frame ?? (this.isFed || first < 0 ? undefined : frameName(first));
    Object.assign(this, { slot, wantsCrowd: isCrowd });
    this.rearrange();
    const selected = this.tree.rows[row ?? -1];
    this.problem = row === undefined || selected ? problem : `The tree has no node ${row}.`;
    this.tree.select(selected);
    this.follow();
  }

  /** @param {number} slot */
  choose(slot) {
    this.slot = slot;
    this.showView({ isCrowd: false });
  }

  /** @param {{isCrowd: boolean}} view */
  showView({ isCrowd }) {
    Object.assign(this, { wantsCrowd: isCrowd, problem: "" });
    this.rearrange();
    this.follow();
  }

  /** Stays on the frame with this number, or with none follows the latest. @param {string | undefined} name */
  goTo(name) {
    Object.assign(this, { wantedFrame: name, problem: "" });
    this.show();
    this.follow();
  }

  showLatest() {
    this.seek(Infinity);
  }

  /** Goes as near to a frame as the recording allows. Past the end is the latest. @param {number} frame */
  seek(frame) {
    const isLatest = frameCount === 0 || (this.isFed && frame >= frameCount);
    this.goTo(isLatest ? undefined : frameName(clamped(frame)));
  }

  /** Goes to the nearest change in any of `tracks`, if there is one. @param {Track[]} tracks @param {1 | -1} direction */
  skip(tracks, direction) {
    const nearest = direction > 0 ? Math.min : Math.max;
    const frame = nearest(...tracks.map((track) => track.beside(this.frame, direction)));
    const isFound = frame >= 0 && frame < frameCount;
    if (isFound) this.seek(frame);
    return isFound;
  }

  /** @param {1 | -1} direction */
  skipToWake(direction) {
    if (this.watched) this.skip([this.watched.wakes], direction);
  }

  /** Also selects the node that was aborted. @param {1 | -1} direction */
  skipToAbort(direction) {
    const aborts = this.watched?.aborts;
    if (aborts && this.skip([aborts], direction)) {
      this.tree.select(this.tree.rows[aborts.at(this.frame).value]);
      this.follow();
    }
  }

  /** @param {1 | -1} direction */
  skipToChange(direction) {
    if (this.node) this.skip([this.node.phases, this.node.verdicts], direction);
    if (this.tree.selected) this.tree.bringIntoView([this.tree.selected]);
  }

  /** @param {1 | -1} direction */
  skipToMark(direction) {
    const gaps = recording.marks.flatMap(({ frame }, at, all) => [
      frame - (all[at - 1]?.frame ?? -1),
      1,
    ]);
    this.skip([new Track(gaps)], direction);
  }

  /** A fold by hand must not be undone in the next frame. */
  keepFolds() {
    this.foldsIdle.checked = false;
    this.show();
  }

  /** Keeps in sight the selected row and, as far as they fit, what runs and what was just aborted. */
  follow({ onlyIfNew } = { onlyIfNew: false }) {
    const { tree, frame, watched: agent } = this;
    if (!agent || !this.follows.checked) return;
    const [deepest] = runningLeaves(tree.shown(), agent, frame);
    const aborted = agent.aborts.changesIn(frame)
      ? tree.rows[agent.aborts.at(frame).value]
      : undefined;
    const rows = [tree.selected, deepest, aborted?.nearestShown()].filter(
      (row) => row !== undefined,
    );
    const followed = String((tree.selected ?? deepest)?.index);
    if (!onlyIfNew || followed !== this.followed) tree.bringIntoView(rows);
    this.followed = followed;
  }

  /** Repaints after a change of recording, agent, view or selection. */
  rearrange() {
    if (!this.isLoaded) return;
    this.slot ??= recording.agents.at(0)?.slot;
    const slot = this.wantsCrowd || recording.agents.length === 0 ? undefined : this.slot;
    const agent = slot === undefined ? undefined : new Agent(slot, partAt(this.nearestFrame()));
    this.watched = agent;
    this.node = agent && this.tree.bookmark && new NodeHistory(agent, this.tree.bookmark);
    this.lanes = agent ? agentLanes(agent, this.node) : [tickLane()];
    this.show();
  }

  nearestFrame() {
    return clamped(this.wantedFrame === undefined ? Infinity : frameNamed(this.wantedFrame));
  }

  show() {
    if (!this.isLoaded) return;
    this.moveTo(this.nearestFrame());
    const { tree, frame, part, watched: agent } = this;
    this.header.show();
    if (this.foldsIdle.checked) {
      tree.arrange((row) => !!agent && isIdle(row, agent, frame) && !row.hides(tree.selected));
    }
    const look = agent ? stateLooks(tree, agent, frame) : visitLooks(tree, part);
    for (const row of tree.shown()) row.paint(look(row));
    const ticks = `${counted(recording.ticks[frame], "tick")} in the crowd`;
    this.timeline.show(this.lanes, agent ? `${agent.status(frame)} · ${ticks}` : ticks);
    if (agent) {
      this.why.show(agent, frame);
      this.values?.show(agent, frame);
    } else {
      this.crowd.show(part);
    }
    writeAddress({
      slot: this.slot,
      frame: this.wantedFrame,
      row: tree.selected?.index,
      isCrowd: this.wantsCrowd,
    });
    this.dispatchEvent(new Event("show"));
  }

  /** Changes to the part and the program of `frame`. @param {number} frame */
  moveTo(frame) {
    const part = partAt(frame);
    Object.assign(this, { frame, part });
    if (this.watched && this.watched.part !== part)
      this.watched = new Agent(this.watched.slot, part);
    if (part.program.id === this.tree.program.id) return;
    this.tree.showProgram(part.program);
    this.values = new ValuePanes(part.program, (since) => this.seek(since));
    byId("fold-subtrees").hidden = !part.program.rows.some((row) => row.subtree);
  }
}
