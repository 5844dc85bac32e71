import { byId, make, say } from "../page/dom.ts";
import { isShared, pack, unpack } from "./address.ts";
import { Drafts } from "./drafts.ts";
import { EXAMPLES, FIRST_EXAMPLE } from "./examples.ts";

const SHARED = "Shared";

/**
 * Which text is open: an example, a shared one or a draft. The first edit of anything but a draft
 * makes a new draft, so opening one text never replaces another.
 */
export class Picker {
  readonly #drafts = new Drafts();
  readonly #select = byId("picker", HTMLSelectElement);
  readonly #delete = byId("delete", HTMLButtonElement);
  readonly #onOpen: (text: string) => void;
  #current = FIRST_EXAMPLE;
  #hasWarned = false;

  constructor(onOpen: (text: string) => void) {
    this.#onOpen = onOpen;
    this.#select.onchange = () => {
      clearAddress();
      say("");
      this.#openNamed(this.#select.value);
    };
    this.#delete.onclick = () => {
      if (!confirm(`Delete “${this.#current.name}” for good?`)) return;
      this.#drafts.delete(this.#current.name);
      clearAddress();
      this.#open(FIRST_EXAMPLE);
    };
    byId("share", HTMLButtonElement).onclick = () => this.#share();
    addEventListener("hashchange", () => this.#openAddress());
    addEventListener("storage", () => this.#list());
    addEventListener("beforeunload", (event) => {
      if (!this.#drafts.areStored && !isShared(location.hash)) event.preventDefault();
    });
  }

  /** Opens the text in the address, or else the one that was open last. */
  async start() {
    if (!(await this.#openAddress())) this.#openNamed(this.#drafts.lastOpened);
  }

  /** Keeps an edit of the open text. */
  save(text: string) {
    const { name, text: before } = this.#current;
    // If the draft is not as this tab left it, another tab has edited it.
    const isOurs = this.#drafts.get(name) === before;
    this.#current = { name: isOurs ? name : this.#drafts.freeName(name), text };
    this.#drafts.set(this.#current.name, text);
    this.#drafts.lastOpened = this.#current.name;
    clearAddress();
    if (!isOurs) this.#list();
    if (this.#drafts.areStored || this.#hasWarned) return;
    this.#hasWarned = true;
    say("This browser will not store your text. To keep it, press Share and save the address.");
  }

  #textNamed(name: string) {
    return EXAMPLES.get(name) ?? this.#drafts.get(name);
  }

  #openNamed(name: string) {
    const text = this.#textNamed(name);
    this.#open(text === undefined ? FIRST_EXAMPLE : { name, text });
  }

  #open(opened: { name: string; text: string }) {
    this.#current = opened;
    if (opened.name !== SHARED) this.#drafts.lastOpened = opened.name;
    this.#list();
    this.#onOpen(opened.text);
  }

  async #openAddress() {
    if (!isShared(location.hash)) return false;
    let text: string;
    try {
      text = await unpack(location.hash);
    } catch (error) {
      const reason = error instanceof RangeError ? error.message : "it is damaged or cut short";
      say(`The shared address cannot be opened: ${reason}.`);
      return false;
    }
    const names = [...EXAMPLES.keys(), ...this.#drafts.names()];
    this.#open({ name: names.find((name) => this.#textNamed(name) === text) ?? SHARED, text });
    return true;
  }

  async #share() {
    try {
      history.replaceState(null, "", await pack(this.#current.text));
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      return say(`This tree cannot be shared: ${error.message}.`);
    }
    try {
      await navigator.clipboard.writeText(location.href);
      say("The address now holds your tree, and has been copied.");
    } catch {
      say("The address now holds your tree. Copy it from the address bar.");
    }
  }

  #list() {
    const { name } = this.#current;
    const drafts = this.#drafts.names();
    const groups = {
      Examples: [...EXAMPLES.keys()],
      Yours: drafts,
      "From the address": name === SHARED ? [SHARED] : [],
    };
    this.#select.replaceChildren(
      ...Object.entries(groups)
        .filter(([, names]) => names.length > 0)
        .map(([label, names]) => make("optgroup", { label }, ...names.map((it) => new Option(it)))),
    );
    this.#select.value = name;
    this.#delete.hidden = !drafts.includes(name);
  }
}

/** An address that no longer holds the open text would replace it at the next reload. */
function clearAddress() {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}
