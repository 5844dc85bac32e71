// Choosing the agents to watch.

/** Watches an agent, and shows it. @param {string} agent Its slot or id, as typed. */
async function watchAgent(agent) {
  const [slot] = (await askGame({ do: "watch", agent })).slots;
  const isNew = !recording.agents.some((it) => it.slot === slot);
  say(
    isNew && game.pace === "paused"
      ? `Agent ${slot} shows from the next frame: step to see it.`
      : "",
  );
  viewer.choose(slot);
  viewer.showLatest();
}

/** Has an agent on show in a crowd that has just been chosen: this one if possible. @param {number | undefined} wanted */
async function watchFirst(wanted) {
  const { focused } = updates;
  const watch = async (/** @type {number} */ slot) => {
    await askGame({ do: "watch", agent: String(slot) });
    // A hit or a pick that has come meanwhile keeps its agent on show.
    if (updates.focused !== focused) return;
    viewer.slot = slot;
    viewer.rearrange();
  };
  if (wanted !== undefined) return watch(wanted);
  const { slots } = await askGame({ do: "find", action: null, test: "", from: 0 });
  // The user or the game may have picked one meanwhile.
  if (slots.length > 0 && game.watched.length === 0) await watch(slots[0]);
}

/** The latest search, which the form opens with. */
const lastSearch = { action: "", test: "" };

function openFind() {
  const form = new Form("Find an agent");
  const slot = form.input("By slot or id", { example: "42" });
  const actions = game.declarations.actions.map(
    (name) => /** @type {[string, string]} */ ([name, name]),
  );
  const action = form.select("Or one that runs", [["", "Anything"], ...actions]);
  action.value = game.declarations.actions.includes(lastSearch.action) ? lastSearch.action : "";
  const test = form.input("And passes a test", {
    note: "on its keys, as in a tree",
    value: lastSearch.test,
    example: "health < 500",
  });
  const results = Object.assign(make("div"), { id: "found" });

  const watch = (/** @type {string} */ agent) => watchAgent(agent).then(() => form.close());
  const search = async (/** @type {number} */ from, /** @type {number} */ passed) => {
    Object.assign(lastSearch, { action: action.value, test: test.value });
    const found = askGame({ do: "find", action: action.value || null, test: test.value, from });
    const { slots, total } = await found.catch((/** @type {Problem} */ { message, field }) => {
      results.replaceChildren();
      throw new Problem(message, field === null ? null : form.inputs.indexOf(test));
    });
    const buttons = slots.map((it) =>
      button(String(it), () => form.attempt(() => watch(String(it))), `Watch agent ${it}`),
    );
    const listed = passed + slots.length;
    if (slots.length > 0 && listed < total) {
      buttons.push(
        button("More…", () => form.attempt(() => search(Math.max(...slots) + 1, listed))),
      );
    }
    const count =
      total === 0 ? "No agent matches now." : `${counted(total, "agent")} matched. Choose a slot:`;
    results.replaceChildren(
      Object.assign(make("p", "", count), { role: "status" }),
      make("div", "slots", ...buttons),
    );
    buttons[0]?.focus();
  };
  form.open(
    { Find: () => (slot.value.trim() ? watch(slot.value) : search(0, 0)) },
    results,
    watchedList(form),
  );
}

/** The watched agents, each with a button to let it go. @param {Form} form */
function watchedList(form) {
  const buttons = game.watched.map((slot) => {
    const unwatch = async () => {
      await askGame({ do: "unwatch", slot });
      element.remove();
      form.inputs[0].focus();
      const other = game.watched.findLast((it) => it !== slot);
      if (viewer.slot === slot && other !== undefined) viewer.choose(other);
    };
    const element = button(`${slot} ✕`, () => form.attempt(unwatch), `Stop watching agent ${slot}`);
    return element;
  });
  const list = make("div", "", make("p", "faint", "Watched now"), make("div", "slots", ...buttons));
  return Object.assign(list, { hidden: buttons.length === 0 });
}

SHORTCUTS.f = byId("find").onclick = openFind;
window.addEventListener("hashchange", () => {
  const { slot } = readAddress();
  if (slot !== undefined && !game.watched.includes(slot)) attempt(() => watchFirst(slot));
});
