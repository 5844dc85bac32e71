// The user's place, as the URL's fragment keeps it: `#agent=3&frame=120&node=7&view=crowd`.

/**
 * @typedef {object} Address
 * @property {number | undefined} slot
 * @property {string | undefined} frame Its number.
 * @property {number | undefined} row The selected one, in that frame's program.
 * @property {boolean} isCrowd
 */

/** Browsers refuse a page that changes its address at the rate of a held key. */
const ADDRESS_DELAY_MS = 150;
/** @type {(() => void) | undefined} */
let pendingWrite;

const addressFields = () => new URLSearchParams(location.hash.slice(1));

/** @returns {Address & {problem: string}} */
function readAddress() {
  const fields = addressFields();
  const [agent, frame, node] = ["agent", "frame", "node"].map((name) =>
    digitsOf(fields.get(name) ?? ""),
  );
  const [slot, row] = [agent, node].map((digits) => (digits ? Number(digits) : undefined));
  const unread = Object.entries({ agent, frame, node }).find(
    ([name, digits]) => fields.has(name) && !digits,
  );
  const problem = unread ? `The ${unread[0]} in the address is not a number.` : "";
  return { slot, frame, row, isCrowd: fields.get("view") === "crowd", problem };
}

/** Leaves any other fields as they are. @param {Address} address */
function writeAddress({ slot, frame, row, isCrowd }) {
  const [found, fields] = [location.hash, addressFields()];
  const own = { agent: slot, frame, node: row, view: isCrowd ? "crowd" : undefined };
  for (const [name, value] of Object.entries(own)) {
    fields.delete(name);
    if (value !== undefined) fields.set(name, String(value));
  }
  const url = Object.assign(new URL(location.href), { hash: String(fields) });
  if (!pendingWrite) setTimeout(() => pendingWrite?.(), ADDRESS_DELAY_MS);
  pendingWrite = () => {
    pendingWrite = undefined;
    // One that the user has entered meanwhile comes first.
    if (location.hash === found && url.hash !== found) history.replaceState(null, "", url);
  };
}
