// Changing an agent: its keys, its events and the results of its actions.

/** How a value of each type is typed. @type {Record<string, string | undefined>} */
const EXAMPLES = {
  int: "0",
  long: "0",
  float: "0.0",
  double: "0.0",
  duration: "250ms",
  timer: "2s",
  string: '"text"',
  vec2: "vec2(0, 0)",
  vec3: "vec3(0, 0, 0)",
  handle: "none",
  agent: "agent 12",
};

/** @param {Form} form @param {Typed} typed */
function typedInput(form, { name, type, choices }, value = "") {
  return form.input(name, { note: type, value, choices, example: EXAMPLES[type] ?? choices[0] });
}

/**
 * Makes a change, says so, and goes to where it will show.
 * @param {GameRequest} request
 * @param {string} text
 */
async function change(request, text) {
  const { focused } = updates;
  await askGame(request);
  // The breakpoint that it has set off may have been shown already.
  if (updates.focused !== focused) return;
  viewer.showLatest();
  say(game.pace === "paused" ? `${text} Step to see it.` : text);
}

/** @param {Declared} key */
function openWrite(key) {
  const [agent, typed] = [
    viewer.watched,
    game.declarations.keys.find((it) => it.name === key.name),
  ];
  if (!agent || !typed) return say(`The game has no key \`${key.name}\` now.`, { isFailure: true });
  const { slot } = agent;
  const whose =
    { shared: "the whole crowd", group: `the group of agent ${slot}` }[key.note] ?? `agent ${slot}`;
  const form = new Form(`Set \`${key.name}\` for ${whose}`);
  const shown = recording.texts[agent.keys[key.id].at(viewer.frame).value];
  const input = typedInput(form, typed, typed.type === "timer" ? "" : shown);
  form.open({
    Set: async () => {
      const text = `Set \`${key.name} = ${input.value.trim()}\` for ${whose}.`;
      await change({ do: "write", slot, key: key.name, value: input.value }, text);
      form.close();
    },
  });
}

/** @param {Declared} event */
function openSend({ name }) {
  const [slot, event] = [
    viewer.watched?.slot,
    game.declarations.events.find((it) => it.name === name),
  ];
  if (slot === undefined || !event)
    return say(`The game has no event \`${name}\` now.`, { isFailure: true });
  const form = new Form(`Send \`${name}\``);
  const inputs = event.fields.map((field) => typedInput(form, field));
  if (inputs.length > 0)
    form.element.append(make("p", "faint", "A field that is left empty is zero."));
  const send = async (/** @type {number | null} */ to) => {
    const text = `Sent \`${name}\` to ${to === null ? "every agent" : `agent ${to}`}.`;
    await change({ do: "send", slot: to, event: name, fields: inputs.map((it) => it.value) }, text);
    form.close();
  };
  form.open({ [`Send to agent ${slot}`]: () => send(slot), "Send to all": () => send(null) });
}

/** @param {Row} row @param {boolean} success */
async function force(row, success) {
  const slot = viewer.watched?.slot;
  if (slot === undefined) return;
  const text = `Made \`${row.data.action}\` ${success ? "succeed" : "fail"} for agent ${slot}.`;
  await change({ do: "force", slot, at: shownNode(row), success }, text);
}

hooks.key = (key) => [button("Set", () => openWrite(key), `Set ${key.name}`)];
hooks.event = (event) => [button("Send", () => openSend(event), `Send ${event.name}`)];
hooks.node = (row) => {
  const results = [true, false].map((success) => {
    const text = success ? "Succeed" : "Fail";
    const label = `${text}: end this action now`;
    const element = button(text, () => attempt(() => force(row, success)), label);
    return Object.assign(element, { className: "of-agent" });
  });
  return [
    button("◆ Break…", () => openBreakpoint(row), "Break at this node (b)"),
    ...(row.data.action ? results : []),
  ];
};
