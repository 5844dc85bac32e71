const DRAFT = "treeherd.draft.";
const LAST_OPENED = "treeherd.opened";

/**
 * The user's own texts, by name. Each has its own key in `localStorage`, so that tabs do not undo
 * each other's work. What the browser refuses to store lasts as long as the page.
 */
export class Drafts {
  readonly #unstored = new Map<string, string>();
  #lastOpened: string | undefined;

  /** The texts that will not outlive the page. */
  get unstored() {
    return [...this.#unstored.values()];
  }

  names() {
    const stored = attempt(() => Object.keys(localStorage)) ?? [];
    const names = stored
      .filter((key) => key.startsWith(DRAFT))
      .map((key) => key.slice(DRAFT.length));
    return [...new Set([...names, ...this.#unstored.keys()])].sort();
  }

  get(name: string) {
    return (
      this.#unstored.get(name) ?? attempt(() => localStorage.getItem(DRAFT + name)) ?? undefined
    );
  }

  set(name: string, text: string) {
    this.#unstored.set(name, text);
    attempt(() => {
      localStorage.setItem(DRAFT + name, text);
      this.#unstored.delete(name);
    });
  }

  delete(name: string) {
    this.#unstored.delete(name);
    attempt(() => localStorage.removeItem(DRAFT + name));
  }

  /** A name that no draft has, such as "Ants, edit 2". */
  freeName(origin: string) {
    const base = origin.replace(/, edit \d+$/, "");
    let number = 1;
    while (this.get(`${base}, edit ${number}`) !== undefined) number++;
    return `${base}, edit ${number}`;
  }

  /** The name of the draft or example that this tab had open last, or failing that any tab. */
  get lastOpened() {
    const stored = () => sessionStorage.getItem(LAST_OPENED) ?? localStorage.getItem(LAST_OPENED);
    return this.#lastOpened ?? attempt(stored) ?? "";
  }

  set lastOpened(name: string) {
    this.#lastOpened = name;
    attempt(() => {
      sessionStorage.setItem(LAST_OPENED, name);
      localStorage.setItem(LAST_OPENED, name);
    });
  }
}

/** Storage throws if it is full or turned off. */
function attempt<T>(use: () => T) {
  try {
    return use();
  } catch {
    return undefined;
  }
}
