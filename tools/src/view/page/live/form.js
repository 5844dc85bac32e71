// The one dialog, in which things are typed for the game.

/** A message, with what is in backticks as code. One of the compiler's keeps its lines. @param {string} text */
function prose(text) {
  if (text.trim().includes("\n")) return [make("pre", "", text.trim())];
  return text.split(QUOTED).map((part, at) => {
    const isCode = at % 2 === 1 && part.startsWith("`");
    return isCode ? make("code", "", part.slice(1, -1)) : make("span", "", part);
  });
}

/** A message of the command's, which begins in lower case, as a sentence. @param {string} text */
function sentence(text) {
  if (text.trim().includes("\n")) return text;
  return text.replace(/^[a-z]/, (first) => first.toUpperCase()).replace(/[^.?]$/, "$&.");
}

/** @param {string} text @param {() => void} action @param {string} [label] If `text` says too little. */
function button(text, action, label) {
  const element = Object.assign(make("button", "", text), { type: "button", onclick: action });
  if (label) Object.assign(element, { ariaLabel: label, title: isolatedText(label) });
  return element;
}

class Form {
  /** @param {string} title */
  constructor(title) {
    this.dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
    this.problem = Object.assign(make("div", "problem"), { role: "alert", id: "problem" });
    this.buttons = make("div", "buttons");
    const heading = Object.assign(make("h2", "", ...prose(title)), { id: "dialog-title" });
    this.element = make("form", "", heading);
    /** Those that a problem's `field` counts. @type {HTMLInputElement[]} */
    this.inputs = [];
  }

  /** @param {string} label @param {string} note @param {HTMLElement} control */
  add(label, note, control) {
    control.id = `field-${this.element.childElementCount}`;
    const caption = make("label", "", label, " ", make("span", "faint", note));
    caption.htmlFor = control.id;
    this.element.append(make("div", "", caption, control));
  }

  /**
   * A field to type in.
   * @param {string} label
   * @param {{note?: string, value?: string, example?: string, choices?: string[]}} options
   */
  input(label, { note = "", value = "", example = "", choices = [] }) {
    const input = make("input");
    Object.assign(input, { value, placeholder: example, autocomplete: "off", spellcheck: false });
    input.autocapitalize = "none";
    this.add(label, note, input);
    if (choices.length > 0) {
      const list = make("datalist", "", ...choices.map((choice) => new Option(choice)));
      list.id = `${input.id}-choices`;
      input.setAttribute("list", list.id);
      input.after(list);
    }
    this.inputs.push(input);
    return input;
  }

  /** @param {string} label @param {[value: string, text: string][]} choices */
  select(label, choices) {
    const options = choices.map(([value, text]) => new Option(isolatedText(text), value));
    const select = make("select", "", ...options);
    this.add(label, "", select);
    return select;
  }

  /**
   * Opens it with a button for each action. Enter does the first.
   * @param {Record<string, () => Promise<unknown>>} actions
   * @param {Node[]} below
   */
  open(actions, ...below) {
    const buttons = Object.entries(actions).map(([text, action]) =>
      button(text, () => this.attempt(action)),
    );
    buttons[0].type = "submit";
    this.buttons.append(
      ...buttons,
      button("Close", () => this.close()),
    );
    // Enter clicks the first button.
    this.element.onsubmit = (event) => event.preventDefault();
    this.element.append(this.problem, this.buttons, ...below);
    this.dialog.replaceChildren(this.element);
    this.dialog.showModal();
    if (document.activeElement === this.inputs[0]) this.inputs[0].select();
  }

  close() {
    if (this.element.isConnected) this.dialog.close();
  }

  /** Shows what goes wrong in `action` below the field at fault. @param {() => Promise<unknown>} action */
  async attempt(action) {
    this.problem.replaceChildren();
    for (const input of this.inputs) {
      input.removeAttribute("aria-invalid");
      input.removeAttribute("aria-describedby");
    }
    try {
      await action();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (!this.element.checkVisibility()) return say(sentence(error.message), { isFailure: true });
      const input = this.inputs[error.field ?? -1];
      if (input) input.after(this.problem);
      else this.buttons.before(this.problem);
      this.problem.replaceChildren(...prose(sentence(error.message)));
      input?.setAttribute("aria-invalid", "true");
      input?.setAttribute("aria-describedby", this.problem.id);
      input?.focus();
    }
  }
}
