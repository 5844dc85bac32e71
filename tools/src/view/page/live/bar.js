// The game's bar: how it runs, its crowds, and what has just happened.

byId("notice").before(byId("game"));
byId("help").prepend(/** @type {HTMLTemplateElement} */ (byId("live-help")).content);

const PACES = {
  running: "Running",
  paused: "Paused",
  ignoresPause: "Not pausing",
  idle: "No frames",
  disconnected: "Disconnected",
};

const crowdChooser = /** @type {HTMLSelectElement} */ (byId("crowds"));
const crowdOptions = new Redrawn(crowdChooser);
const trouble = new Redrawn(byId("trouble"));

const isAskedToPause = () => game.pace === "paused" || game.pace === "ignoresPause";

/** Says what has just happened. @param {string} text */
function say(text, { isFailure } = { isFailure: false }) {
  byId("message").replaceChildren(...(text ? prose(text) : []));
  byId("message").classList.toggle("failed", isFailure);
}

/** Says so if `action` fails. @param {() => Promise<unknown>} action */
async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    say(sentence(error.message), { isFailure: true });
  }
}

/** What keeps the page from showing the game as it is, if anything does. */
function describeTrouble() {
  if (game.problem !== null) {
    const waits = updates.isStopped ? "" : " The page goes on when the game starts again.";
    return `${sentence(game.problem)} Its last frames are kept here.${waits}`;
  }
  if (game.pace === "ignoresPause") {
    return "The game does not pause: it goes on ticking this crowd when its debugger says not to.";
  }
  if (game.chosen === null) return "The game has shown its debugger no crowd yet.";
  if (updates.isHeld) return "Newer frames wait while you look at these. Latest goes on to them.";
  if (game.isAhead) return "The game has reloaded its tree. That shows from its next frame.";
  return "";
}

function showBar() {
  const isConnected = game.pace !== "disconnected";
  setText(byId("pace"), PACES[game.pace]);
  setAttribute(byId("pace"), "class", game.pace);
  setAttribute(byId("pace"), "title", isolatedText(game.name));
  setText(byId("pause"), isAskedToPause() ? "Go on" : "Pause");
  for (const control of document.querySelectorAll(".needs-game")) {
    control.toggleAttribute("hidden", !isConnected);
  }
  byId("reconnect").hidden = isConnected;

  // Counts that kept changing would close the list while it is open.
  const names = game.crowds.map((crowd) => crowd.name);
  crowdOptions.show(names, () => names.map((name) => new Option(isolatedText(name), name)));
  if (crowdChooser.value !== game.chosen) crowdChooser.value = game.chosen ?? "";
  crowdChooser.hidden = names.length < 2 || !isConnected;

  const text = describeTrouble();
  trouble.show(text, () => (text ? prose(text) : []));
}

/** @param {"pause" | "step" | "resume"} pace */
function setPace(pace) {
  say("");
  viewer.showLatest();
  attempt(() => askGame({ do: pace }));
}

SHORTCUTS.c = byId("pause").onclick = () => setPace(isAskedToPause() ? "resume" : "pause");
SHORTCUTS.s = byId("step").onclick = () => setPace("step");
crowdChooser.onchange = () => attempt(() => askGame({ do: "choose", crowd: crowdChooser.value }));
