// Building and changing elements. Text only ever enters the page as text.

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {(Node | string)[]} children
 */
function make(tag, classes = "", ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  element.append(...children.flatMap((it) => (typeof it === "string" ? isolated(it) : it)));
  return element;
}

/** Leaves the element alone if it has this text. @param {Element} element @param {string} text */
function setText(element, text) {
  if (element.textContent !== text) element.replaceChildren(...isolated(text));
}

/** Likewise for an attribute. @param {Element} element @param {string} name @param {unknown} value */
function setAttribute(element, name, value) {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

/** An element that is only filled again when it has something new to show, so the focus stays in it. */
class Redrawn {
  /** @param {Element} element */
  constructor(element) {
    this.element = element;
    this.shown = "";
  }

  /** @param {unknown} content All that `draw` goes by. @param {() => Node[]} draw */
  show(content, draw) {
    const shown = JSON.stringify(content);
    if (shown !== this.shown) this.element.replaceChildren(...draw());
    this.shown = shown;
  }
}

/** The names whose conditions hold. @param {Record<string, boolean>} conditions */
function classes(conditions) {
  return Object.keys(conditions)
    .filter((name) => conditions[name])
    .join(" ");
}

/**
 * A link that acts within the page.
 * @param {string} text
 * @param {(event: MouseEvent) => void} action
 */
function link(text, action) {
  const anchor = make("a", "", text);
  anchor.href = "#";
  anchor.onclick = (event) => {
    event.preventDefault();
    action(event);
  };
  return anchor;
}

/** The heading of a table's row. @param {(Node | string)[]} children */
function rowHeading(...children) {
  return Object.assign(make("th", "", ...children), { scope: "row" });
}

/** A share, for CSS. @param {number} share */
function percent(share) {
  return `${100 * share}%`;
}

const grouped = new Intl.NumberFormat("en").format;

/** `1 tick`, `1,200 ticks`. @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}
