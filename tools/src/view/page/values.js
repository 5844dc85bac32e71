/** A table of keys, `let`s or events, each with its value and when that last changed. */
class ValueTable {
  /**
   * @param {HTMLElement} table
   * @param {Declared[]} declared
   * @param {object} options
   * @param {boolean} options.showsOld Whether a change shows the value that it replaced.
   * @param {(declared: Declared) => Node[]} [options.controls]
   * @param {(frame: number) => void} seek
   */
  constructor(table, declared, { showsOld, controls }, seek) {
    this.showsOld = showsOld;
    table.replaceChildren();
    this.rows = declared.map((it) => {
      const heading = rowHeading(make("span", "", it.name), " ", make("span", "faint", it.note));
      heading.title = tooltip(`${it.name} ${it.note}`, it.doc);
      const [old, value] = [make("span", "faint"), make("span")];
      const when = link("", () => seek(row.since));
      const added = make("span", "hook", ...(it.derived ? [] : (controls?.(it) ?? [])));
      const cells = [heading, make("td", "value", old, value, added), make("td", "when", when)];
      const row = { id: it.id, element: make("tr", "", ...cells), old, value, when, since: 0 };
      table.append(row.element);
      return row;
    });
    table.parentElement?.toggleAttribute("hidden", declared.length === 0);
  }

  /** @param {Track[]} tracks @param {Agent} agent @param {number} frame */
  show(tracks, agent, frame) {
    const isSeen = agent.isSeen(frame);
    // What came before that was the slot's last agent's.
    const spawned = agent.spawns.at(frame).since;
    for (const row of this.rows) {
      const track = tracks[row.id];
      const { value, since } = isSeen ? track.at(frame) : { value: 0, since: -Infinity };
      const isChanged = since === frame;
      const old = isChanged && this.showsOld && spawned < frame ? track.at(frame - 1).value : 0;
      row.since = since;
      setAttribute(row.element, "class", isChanged ? "changed" : "");
      setText(row.old, old ? `${recording.texts[old]} → ` : "");
      setText(row.value, recording.texts[value] || "–");
      setText(row.when, isChanged ? "● now" : agent.when(since));
      row.when.toggleAttribute("hidden", since < Math.max(agent.first, spawned) || !value);
    }
  }
}

/** The three tables of one program. */
class ValuePanes {
  /** @param {Program} program @param {(frame: number) => void} seek */
  constructor({ keys, lets, events }, seek) {
    this.keys = new ValueTable(byId("keys"), keys, { showsOld: true, controls: hooks.key }, seek);
    this.lets = new ValueTable(byId("lets"), lets, { showsOld: true }, seek);
    this.events = new ValueTable(
      byId("events"),
      events,
      { showsOld: false, controls: hooks.event },
      seek,
    );
  }

  /** @param {Agent} agent @param {number} frame */
  show(agent, frame) {
    this.keys.show(agent.keys, agent, frame);
    this.lets.show(agent.lets, agent, frame);
    this.events.show(agent.events, agent, frame);
  }
}
