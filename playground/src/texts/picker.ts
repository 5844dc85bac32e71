import { byId, make, say } from "../page/dom.ts";
import { isShared, pack, unpack } from "./address.ts";
import { Drafts } from "./drafts.ts";
import { EXAMPLES, FIRST_EXAMPLE } from "./examples.ts";

const SHARED = "Shared";
const NOT_STORED =
  "This browser will not store your text. To keep it, press Share and save the address.";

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
  /** The text that the address holds. */
  #inAddress: string | undefined;
  #hasOpened = false;
  #hasWarned = false;

  constructor(onOpen: (text: string) => void) {
    this.#onOpen = onOpen;
    this.#select.onchange = () => this.#choose(this.#select.value);
    this.#delete.onclick = () => {
      if (!confirm(`Delete “${this.#current.name}” for good?`)) return;
      this.#drafts.delete(this.#current.name);
      this.#choose(FIRST_EXAMPLE.name);
      this.#select.focus();
    };
    byId("share", HTMLButtonElement).onclick = () => this.#share();
    addEventListener("hashchange", () => this.openAddress());
    addEventListener("storage", () => this.#list());
    addEventListener("beforeunload", (event) => {
      if (this.#drafts.unstored.some((text) => text !== this.#inAddress)) event.preventDefault();
    });
  }

  /** Opens the text in the address, or else the one that was last chosen or edited. */
  async openAddress() {
    const { hash } = location;
    let [text, problem]: [string | undefined, string] = [undefined, ""];
    try {
      if (isShared(hash)) text = await unpack(hash);
    } catch (error) {
      const reason = error instanceof RangeError ? error.message : "it is damaged or cut short";
      problem = `The shared address cannot be opened: ${reason}.`;
    }
    // Back has been pressed again meanwhile.
    if (location.hash !== hash) return;
    this.#inAddress = text;
    if (text === undefined) this.#openNamed(this.#drafts.lastOpened);
    else this.#open({ name: this.#nameOf(text), text });
    say(problem);
  }

  /** Keeps an edit of the open text. */
  save(text: string) {
    const { name, text: before } = this.#current;
    // If the draft is not as this tab left it, another tab has edited it.
    const isOurs = this.#drafts.get(name) === before;
    this.#current = { name: isOurs ? name : this.#drafts.freeName(name), text };
    this.#drafts.set(this.#current.name, text);
    this.#drafts.lastOpened = this.#current.name;
    this.#leaveAddress();
    if (!isOurs) this.#list();
    // Any other message, such as that the address holds the text, is no longer true.
    const isStored = !this.#drafts.unstored.includes(text);
    if (isStored || !this.#hasWarned) say(isStored ? "" : NOT_STORED);
    this.#hasWarned = !isStored;
  }

  #textNamed(name: string) {
    return EXAMPLES.get(name) ?? this.#drafts.get(name);
  }

  #nameOf(text: string) {
    const names = [...EXAMPLES.keys(), ...this.#drafts.names()];
    return names.find((name) => this.#textNamed(name) === text) ?? SHARED;
  }

  #choose(name: string) {
    this.#leaveAddress();
    this.#openNamed(name);
    say("");
  }

  #openNamed(name: string) {
    const text = this.#textNamed(name);
    this.#open(text === undefined ? FIRST_EXAMPLE : { name, text });
    this.#drafts.lastOpened = this.#current.name;
  }

  #open(opened: { name: string; text: string }) {
    const isOpen = this.#hasOpened && opened.text === this.#current.text;
    [this.#current, this.#hasOpened, this.#hasWarned] = [opened, true, false];
    this.#list();
    if (!isOpen) this.#onOpen(opened.text);
  }

  /** An address that no longer holds the open text would replace it at the next reload. */
  #leaveAddress() {
    this.#inAddress = undefined;
    // A new entry, so that Back finds the shared text again.
    if (location.hash) history.pushState(null, "", location.pathname + location.search);
  }

  async #share() {
    const { text } = this.#current;
    this.#hasWarned = false;
    try {
      history.replaceState(null, "", await pack(text));
      this.#inAddress = text;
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
