// Finding a node again in another version of its program.

/** A row of one program, and the rows that stand for it in others. */
class Bookmark {
  /** @param {Program} program @param {number} row */
  constructor(program, row) {
    this.program = program;
    this.row = row;
    /** @type {Map<string, number | undefined>} */
    this.found = new Map([[program.id, row]]);
  }

  /** @param {Program} program */
  rowIn(program) {
    if (!this.found.has(program.id))
      this.found.set(program.id, matchRows(this.program, program).get(this.row));
    return this.found.get(program.id);
  }
}

/**
 * For the rows of `before` that are still there, their rows in `after`. Below two that match, rows
 * pair up by their text, and then by its first word, as when a guard's test was edited. Of the rest,
 * those pair up whose text only one of each has, as when a branch was moved or wrapped.
 * @param {Program} before
 * @param {Program} after
 */
function matchRows(before, after) {
  /** @type {Map<number, number>} */
  const matches = new Map();
  /** @type {Set<number>} */
  const taken = new Set();
  const [oldChildren, newChildren] = [before, after].map(childRows);

  /**
   * @param {number[]} olds
   * @param {number[]} news
   * @param {(text: string) => string | undefined} keyOf
   */
  const pairUp = (olds, news, keyOf, { onlyUnique } = { onlyUnique: false }) => {
    const seekers = Map.groupBy(
      olds.filter((row) => !matches.has(row)),
      (row) => keyOf(before.rows[row].text),
    );
    const free = Map.groupBy(
      news.filter((row) => !taken.has(row)),
      (row) => keyOf(after.rows[row].text),
    );
    for (const [key, rows] of seekers) {
      const others = free.get(key) ?? [];
      if (onlyUnique && rows.length + others.length > 2) continue;
      for (const [at, row] of rows.slice(0, others.length).entries()) {
        matches.set(row, others[at]);
        taken.add(others[at]);
      }
    }
  };
  // A row comes after its parent, so one pass reaches all. Roots are the children of -1.
  const descend = () => {
    for (const [parent, olds] of oldChildren) {
      const match = parent < 0 ? parent : matches.get(parent);
      const news = (match !== undefined && newChildren.get(match)) || [];
      pairUp(olds, news, (text) => text);
      pairUp(olds, news, (text) => text.match(/^(else |tree )*[^\s(]+/)?.[0]);
    }
  };
  descend();
  pairUp([...before.rows.keys()], [...after.rows.keys()], (text) => text.replace(/^else /, ""), {
    onlyUnique: true,
  });
  descend();
  return matches;
}

/** The rows directly below each row that has any. @param {Program} program */
function childRows({ rows }) {
  const path = [-1];
  return Map.groupBy(rows.keys(), (row) => {
    path[rows[row].depth + 1] = row;
    return path[rows[row].depth];
  });
}
