// The crowd's totals, which are the same in every frame of a part.

/** How many entries a ranking shows until all are asked for. */
const RANKED = 6;

const asShare = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 }).format;

/** What stands before a count of visits or causes. @param {Part} part */
function roughly(part) {
  return part.estimated ? "≈\u00a0" : "";
}

class CrowdPanes {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.causes = new Ranking(byId("causes"), viewer);
    this.busiest = new Ranking(byId("busiest"), viewer);
    /** @type {Part | undefined} */
    this.part = undefined;
  }

  /** @param {Part} part */
  show(part) {
    if (part === this.part) return;
    this.part = part;
    setText(byId("work"), part.work);
    const causes = part.causes.map(({ line, ticks }) => ({ line: lineAt(line), count: ticks }));
    this.causes.show(causes, part.allTicks, roughly(part));

    const nodes = part.program.rows.map(({ text, place }, row) => ({
      line: { topic: "", text: `\`${text}\``, position: place, row, agents: [] },
      count: part.visits[row],
    }));
    const busiest = nodes.filter(({ count }) => count > 0).sort((a, b) => b.count - a.count);
    this.busiest.show(
      busiest,
      part.visits.reduce((a, b) => a + b, 0),
      roughly(part),
    );
  }
}

/** A table of lines, each with a count and its share of a total. */
class Ranking {
  /** @param {HTMLElement} table @param {Viewer} viewer */
  constructor(table, viewer) {
    this.table = table;
    this.viewer = viewer;
    /** @type {ReturnType<Ranking["addRow"]>[]} */
    this.rows = [];
    this.most = RANKED;
    this.redraw = () => {};
    this.more = link("", () => {
      this.most = Infinity;
      this.redraw();
    });
    table.after(this.more);
  }

  /** @param {{line: Line, count: number}[]} entries @param {number} total @param {string} prefix */
  show(entries, total, prefix) {
    this.redraw = () => this.show(entries, total, prefix);
    const { rows } = this.viewer.tree;
    const sourceOf = (/** @type {Row} */ { data }) => `${data.text} ${data.place}`;
    const copies = Map.groupBy(rows, sourceOf);
    const shown = entries.slice(0, this.most);
    for (const extra of this.rows.splice(shown.length)) extra.element.remove();
    shown.forEach(({ line, count }, index) => {
      this.rows[index] ??= this.addRow();
      const [{ label, meter, figures }, node] = [this.rows[index], rows[line.row ?? -1]];
      const uses = node && copies.get(sourceOf(node))?.length !== 1 ? node.uses().map(useText) : [];
      label.show([line, uses], () => [
        make("span", "", ...linkedLine(line, this.viewer)),
        ...uses.map((use) => make("span", "faint uses", use)),
      ]);
      const share = total && count / total;
      meter.style.setProperty("--share", percent(share));
      setText(figures[0], prefix + grouped(count));
      setText(figures[1], asShare(share));
    });
    setText(this.more, `Show all ${grouped(entries.length)}`);
    this.more.hidden = shown.length === entries.length;
    this.table.parentElement?.toggleAttribute("hidden", entries.length === 0);
  }

  addRow() {
    const [label, meter] = [make("span"), make("span", "meter")];
    const figures = [make("td", "figure"), make("td", "figure")];
    const element = make("tr", "", rowHeading(label, meter), ...figures);
    this.table.append(element);
    return { element, label: new Redrawn(label), meter, figures };
  }
}

/** What tells one use of a subtree from another. A stripped program has no places. @param {Row} use */
function useText({ data, index }) {
  return `in ${data.text}, used at ${data.place || `row ${index + 1}`}`;
}
