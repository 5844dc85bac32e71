/** The tree, its folds and its selection. */
class Tree {
  /** @param {Record<"folded" | "selected", () => void>} listeners For what the user does. */
  constructor(listeners) {
    this.listeners = listeners;
    this.element = byId("tree");
    this.program = NO_PROGRAM;
    /** @type {Row[]} */
    this.rows = [];
    /** @type {Row | undefined} */
    this.selected = undefined;
    // What the user chose is kept with its own program, so that it outlasts one without those nodes.
    /** @type {Bookmark | undefined} */
    this.bookmark = undefined;
    /** @type {{program: Program, rows: number[]}} */
    this.folds = { program: NO_PROGRAM, rows: [] };
  }

  /** Changes to the rows of `program`, with the folds, selection and focus that it has rows for. @param {Program} program */
  showProgram(program) {
    const hadFocus = this.selected?.element === document.activeElement;
    this.program = program;
    /** @type {Row[]} */
    const path = [];
    this.rows = program.rows.map((data, index) => {
      path.length = data.depth;
      const row = new Row(data, index, path.at(-1));
      row.parent?.children.push(row);
      for (const above of path) above.end = row.end;
      path.push(row);
      return row;
    });
    this.element.replaceChildren();
    for (const row of this.rows) this.attach(row);

    const selected = this.rows[this.bookmark?.rowIn(program) ?? -1];
    const matches = matchRows(this.folds.program, program);
    const folded = new Set(this.folds.rows.map((row) => matches.get(row)));
    this.arrange((row) => folded.has(row.index) && !row.hides(selected));
    this.highlight(selected);
    if (hadFocus) (selected ?? this).element.focus({ preventScroll: true });
  }

  /** @param {Row} row */
  attach(row) {
    row.children.forEach((child, index) => {
      Object.assign(child.element, { ariaPosInSet: index + 1, ariaSetSize: row.children.length });
    });
    row.element.onfocus = () => row === this.selected || this.select(row);
    row.element.onkeydown = (event) => this.press(row, event);
    row.element.ondblclick = (event) => event.target === row.twisty || this.toggle(row);
    row.twisty.onclick = () => this.toggle(row);
    // A click focuses the pane and not the row, so that the arrows step through frames.
    row.element.onmousedown = (event) => {
      event.preventDefault();
      this.element.focus({ preventScroll: true });
      if (event.target !== row.twisty) this.select(row);
    };
    this.element.append(row.element);
  }

  /** The rows that no fold hides. */
  shown() {
    return this.rows.filter((row) => !row.element.hidden);
  }

  /** @param {Row} row */
  below(row) {
    return this.rows.slice(row.index + 1, row.end);
  }

  /** Folds as the user has asked. @param {(row: Row) => boolean} isFolded */
  fold(isFolded) {
    this.arrange(isFolded);
    this.noteFolds();
    const nearest = this.selected?.nearestShown();
    this.listeners.folded();
    if (nearest !== this.selected) this.select(nearest);
  }

  noteFolds() {
    const rows = this.rows.filter((row) => row.folded).map((row) => row.index);
    this.folds = { program: this.program, rows };
  }

  /** @param {Row} row */
  toggle(row) {
    this.fold((other) => other.folded !== (other === row));
  }

  /** @param {(row: Row) => boolean} isFolded */
  arrange(isFolded) {
    for (const row of this.rows) {
      const { element, parent, children } = row;
      row.folded = children.length > 0 && isFolded(row);
      element.toggleAttribute("hidden", !!parent && (parent.folded || !!parent.element.hidden));
      if (children.length > 0) setAttribute(element, "aria-expanded", !row.folded);
    }
  }

  /** Selects a row, and unfolds and scrolls to it. @param {Row | undefined} row */
  select(row) {
    this.bookmark = row && new Bookmark(this.program, row.index);
    if (row?.element.hidden) {
      this.arrange((other) => other.folded && !other.hides(row));
      this.noteFolds();
    }
    this.highlight(row);
    this.listeners.selected();
    if (row) this.bringIntoView([row]);
  }

  /** `Tab` stops at the selected row, or else at the first. @param {Row | undefined} row */
  highlight(row) {
    if (this.rows.length === 0) return;
    Object.assign((this.selected ?? this.rows[0]).element, { tabIndex: -1, ariaSelected: null });
    Object.assign((row ?? this.rows[0]).element, {
      tabIndex: 0,
      ariaSelected: row ? "true" : null,
    });
    this.selected = row;
    byId("selection").hidden = !row;
    setText(byId("selected"), row?.data.text ?? "");
    byId("node-controls").replaceChildren(...(row ? hooks.node(row) : []));
  }

  /** The same for one of the VM's nodes. Several can share a row. @param {number} node */
  revealNode(node) {
    this.select(this.rows.findLast((row) => row.data.node <= node) ?? this.rows[0]);
  }

  /** A link to a row. Only from the keyboard does it take the focus along. @param {string} text @param {number} index */
  linkTo(text, index) {
    return link(text, ({ detail: clicks }) => {
      this.select(this.rows[index]);
      if (clicks === 0) this.rows[index].element.focus();
    });
  }

  /** Scrolls the tree, and nothing around it, to the first of `rows` and all others that fit. @param {Row[]} rows */
  bringIntoView(rows) {
    if (rows.length === 0) return;
    const { clientHeight, scrollTop } = this.element;
    const spans = rows.map(({ element }) => [
      element.offsetTop,
      element.offsetTop + element.offsetHeight,
    ]);
    const [top, bottom] = spans.reduce((kept, span) => {
      const both = [Math.min(kept[0], span[0]), Math.max(kept[1], span[1])];
      return both[1] - both[0] <= clientHeight ? both : kept;
    });
    if (top < scrollTop || bottom > scrollTop + clientHeight) {
      this.element.scrollTop = (top + bottom - clientHeight) / 2;
    }
  }

  /** @param {Row} row @param {KeyboardEvent} event */
  press(row, event) {
    const shown = this.shown();
    const focus = (/** @type {Row | undefined} */ other) => other?.element.focus();
    const isOpen = row.children.length > 0 && !row.folded;
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowUp: () => focus(shown[shown.indexOf(row) - 1]),
      ArrowDown: () => focus(shown[shown.indexOf(row) + 1]),
      ArrowLeft: () => (isOpen ? this.toggle(row) : focus(row.parent)),
      ArrowRight: () => (row.folded ? this.toggle(row) : focus(row.children[0])),
      Home: () => focus(shown[0]),
      End: () => focus(shown.at(-1)),
      Enter: () => this.toggle(row),
      Escape: () => this.element.focus(),
    };
    dispatch(event, actions);
  }
}
