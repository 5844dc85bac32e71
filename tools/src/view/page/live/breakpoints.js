// Setting, listing and marking breakpoints.

const breakpointList = new Redrawn(byId("breakpoints"));

/** @param {Row} row */
function openBreakpoint(row) {
  const [at, slot] = [shownNode(row), viewer.watched?.slot];
  const form = new Form(`Break at \`${row.data.text}\``);
  /** @type {[string, string][]} */
  const chosen = slot === undefined ? [] : [["this", `Agent ${slot}`]];
  const who = form.select("When", [["any", "Any agent"], ...chosen]);
  const on = form.select("Does this", [
    ["enters", "Enters it"],
    ["ends", "Ends it, with either result"],
    ["aborts", "Aborts it"],
  ]);
  const test = form.input("And passes a test", { note: "optional", example: "health < 500" });
  form.open({
    "Set breakpoint": async () => {
      const whose = who.value === "any" ? null : (slot ?? null);
      await askGame({ do: "setBreakpoint", at, on: on.value, slot: whose, test: test.value });
      form.close();
    },
  });
}

/** @param {Breakpoint} breakpoint */
function listedBreakpoint({ id, node, text, place, on, slot, test, hits, lost }) {
  const who = slot === null ? "Any agent" : `Agent ${slot}`;
  const name = make("code", "", text);
  const reveal = () => {
    if (!viewer.isCurrent) viewer.showLatest();
    viewer.tree.revealNode(node);
  };
  const anchor = Object.assign(link("", reveal), { title: place });
  const words = make("span", "", `${who} ${on} `, lost ? name : anchor);
  if (!lost) anchor.append(name);
  if (test) words.append(" if ", make("code", "", test));
  const clear = () => {
    byId("tree").focus();
    attempt(() => askGame({ do: "clearBreakpoint", id }));
  };
  const note = make("span", "faint", lost ? "lost" : hits > 0 ? counted(hits, "hit") : "");
  note.title = lost ?? "";
  const remover = button("✕", clear, `Clear: ${words.textContent}`);
  return make("li", lost ? "lost" : "", words, note, remover);
}

function showBreakpoints() {
  breakpointList.show(game.breakpoints, () => game.breakpoints.map(listedBreakpoint));
  // Their nodes are those of the game's tree, which may not be the one on show.
  const isSameTree = viewer.isCurrent && !game.isAhead && !updates.isHeld;
  const armed = game.breakpoints.filter((it) => !it.lost && game.armed.includes(it.id));
  const nodes = isSameTree ? armed.map((it) => it.node) : [];
  for (const row of viewer.tree.rows) {
    row.element.toggleAttribute("data-breakpoint", nodes.includes(row.data.node));
  }
}

/** Says which breakpoints the game has lost since `before`. @param {Breakpoint[]} before */
function reportLost(before) {
  const lost = game.breakpoints.filter(
    ({ id, lost }) => lost && !before.some((it) => it.id === id && it.lost),
  );
  // The compiler's message goes on with the test itself.
  const reason = (/** @type {Breakpoint} */ it) =>
    it.lost?.split("\n")[0].replace(/^error.*?: /, "");
  const reports = lost.map((it) =>
    sentence(`The breakpoint at \`${it.text}\` is lost: ${reason(it)}`),
  );
  if (reports.length > 0) say(reports.join(" "), { isFailure: true });
}

SHORTCUTS.b = () => {
  if (viewer.tree.selected) openBreakpoint(viewer.tree.selected);
  else say("Select a node first, to set a breakpoint on it.");
};
