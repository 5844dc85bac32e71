/**
 * What a row shows beside its text.
 * @typedef {object} Look
 * @property {string} classes
 * @property {string} [mark]
 * @property {string} [verdict]
 * @property {string} [verdictClasses]
 * @property {string} [inside] What a folded row hides.
 * @property {string} [state]
 * @property {number} [share] How far its bar is filled.
 */

/** A line of the tree. */
class Row {
  /** @param {RowData} data @param {number} index @param {Row | undefined} parent */
  constructor(data, index, parent) {
    this.data = data;
    this.index = index;
    /** @type {Row | undefined} */
    this.parent = parent;
    /** @type {Row[]} */
    this.children = [];
    /** The first row that is not below this one. */
    this.end = index + 1;
    this.folded = false;
    this.painted = "";

    this.twisty = make("span", "twisty");
    this.mark = make("span", "mark");
    this.twisty.ariaHidden = this.mark.ariaHidden = "true";
    this.verdict = make("span");
    this.inside = make("span", "inside");
    this.state = make("span", "state");
    const text = make("span", data.leaf ? "text leaf" : "text", data.text);
    const place = make("span", "place", make("span", "", data.place));
    text.title = tooltip(data.text, data.doc);
    place.title = tooltip(data.place);
    const node = make("span", "node", this.twisty, this.mark, text, this.verdict, this.inside);
    this.element = make("div", "row", node, this.state, place);
    Object.assign(this.element, { role: "treeitem", ariaLevel: data.depth + 1, tabIndex: -1 });
    this.element.style.setProperty("--depth", String(data.depth));
  }

  /** Whether folding this row would hide `other`. @param {Row | undefined} other */
  hides(other) {
    return other !== undefined && this.index < other.index && other.index < this.end;
  }

  /** Itself, or the folded row that hides it. @returns {Row} */
  nearestShown() {
    return this.element.hidden && this.parent ? this.parent.nearestShown() : this;
  }

  /** The uses of subtrees that it is in, the innermost first. */
  uses() {
    const uses = [];
    for (let above = this.parent; above; above = above.parent) {
      if (above.data.subtree) uses.push(above);
    }
    return uses;
  }

  /** @param {Look} look */
  paint(look) {
    const painted = JSON.stringify(look);
    if (painted === this.painted) return;
    this.painted = painted;
    setAttribute(this.element, "class", `row ${look.classes}`);
    setAttribute(this.verdict, "class", look.verdict ? `verdict ${look.verdictClasses}` : "");
    setAttribute(this.state, "style", `--share: ${percent(look.share ?? 0)}`);
    setText(this.mark, look.mark ?? "");
    setText(this.verdict, look.verdict ?? "");
    setText(this.inside, look.inside ?? "");
    setText(this.state, look.state ?? "");
  }
}
