/** One slot's history, with the nodes and keys of one part. The slot may not have been recorded. */
class Agent {
  /** @param {number} slot @param {Part} part */
  constructor(slot, part) {
    const data = recording.agents.find((agent) => agent.slot === slot);
    this.slot = slot;
    this.part = part;
    this.data = data;
    this.name = new Track(data?.name);
    this.presence = new Track(data?.presence);
    this.spawns = new Track(data?.spawns);
    this.wakes = new Track(data?.wakes);
    this.aborts = new Track(data?.aborts);
    this.doing = new Track(data?.doing);
    this.why = new Track(data?.why);

    const own = data?.parts[recording.parts.indexOf(part)];
    const tracks = (/** @type {Changes[]} */ all = []) => all.map((changes) => new Track(changes));
    const byRow = (/** @type {Changes[]} */ all = []) =>
      part.program.rows.map((_, row) => new Track(all[row]));
    /** The first frame of the part that is known. */
    this.first = own?.first ?? part.to;
    this.phases = byRow(own?.phases);
    this.verdicts = byRow(own?.verdicts);
    this.cooldowns = byRow(own?.cooldowns);
    this.keys = tracks(own?.keys);
    this.lets = tracks(own?.lets);
    this.events = tracks(own?.events);
  }

  /** @param {number} frame */
  status(frame) {
    const presence = PRESENCES[this.presence.at(frame).value];
    if (presence !== "present") return presence;
    return this.wakes.changesIn(frame) ? "awake" : "asleep";
  }

  /** Whether there is an agent to show in `frame`. @param {number} frame */
  isSeen(frame) {
    return !["unknown", "vacant"].includes(this.status(frame));
  }

  /** The frame from which states and answers count as fresh. @param {number} frame */
  latestTick(frame) {
    return Math.max(this.first, this.wakes.at(frame).since);
  }

  /** `at 12`, for something that happened in `frame`. @param {number} frame */
  when(frame) {
    return frame < this.first ? "earlier" : `at ${frameName(frame)}`;
  }
}

/** What became of one node in all parts, whichever row it has in each. */
class NodeHistory {
  /** @param {Agent} agent @param {Bookmark} node */
  constructor({ data }, node) {
    /** @param {"phases" | "verdicts"} kind */
    const joined = (kind) =>
      Track.joined(
        recording.parts.flatMap(({ program, from, to }, index) => {
          const [own, row] = [data?.parts[index], node.rowIn(program)];
          const changes = row === undefined ? undefined : own?.[kind][row];
          const [track, first] = [new Track(changes), own?.first ?? to];
          return [
            { track: new Track(), from, to: first },
            { track, from: first, to },
          ];
        }),
      );
    this.name = node.program.rows[node.row].text;
    this.phases = joined("phases");
    this.verdicts = joined("verdicts");
  }
}
