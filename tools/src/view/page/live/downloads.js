// Keeping what is on show as a file.

/** @param {string} name @param {Blob} contents */
function saveFile(name, contents) {
  const href = URL.createObjectURL(contents);
  Object.assign(make("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** @param {number} slot */
async function saveScenario(slot) {
  const body = await fromServer("scenario", { slot: String(slot) });
  /** @type {{text: string, omissions: string[]}} */
  const { text, omissions } = JSON.parse(await body.text());
  // `treeherd test` finds the tree of a scenario whose name begins as the tree's file does.
  const source = /([^/\\]+)\.\w+:\d+:\d+$/.exec(lastPart().program.rows[0].place)?.[1];
  const name = `${source ?? game.chosen}.agent${slot}.scenario`;
  saveFile(name, new Blob([text]));
  say([`Put \`${name}\` beside the tree's file.`, ...omissions.map(sentence)].join(" "));
}

byId("download").onclick = () => {
  const [form, slot] = [new Form("Download"), viewer.watched?.slot];
  /** @type {Record<string, () => Promise<void>>} */
  const actions = {};
  /** @param {string} label @param {string} note @param {() => Promise<void>} save */
  const offer = (label, note, save) => {
    form.element.append(make("p", "", ...prose(note)));
    actions[label] = () => save().then(() => form.close());
  };
  offer(
    "Recording",
    "The recording has the watched agents' latest frames, for `treeherd why` and `view`.",
    async () => saveFile(`${game.chosen}.btr`, await fromServer("recording", {})),
  );
  if (slot !== undefined) {
    const note = "A scenario plays one agent's frames again, as a test for `treeherd test`.";
    offer(`Agent ${slot} as a scenario`, note, () => saveScenario(slot));
  }
  if (game.hasEarlier) {
    offer(
      "Earlier recording",
      "The earlier recording has the last frames before the game or its crowd ended.",
      async () => saveFile("earlier.btr", await fromServer("earlier", {})),
    );
  }
  form.open(actions);
};
