// Making elements. Text only ever becomes text nodes, so nothing that anyone writes can be markup.

/** @import {Passage, Problem} from "./shapes.js" */
/** @typedef {Node | string | false | null | undefined | 0} Child */

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string | Partial<HTMLElementTagNameMap[T]>} about Its classes, or its properties.
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function make(tag, about = "", ...children) {
  const element = Object.assign(document.createElement(tag), typeof about === "string" ? { className: about } : about);
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {...(Child | Child[])} children */
export function fill(element, ...children) {
  element.replaceChildren(
    ...children
      .flat()
      .filter((child) => child instanceof Node || (typeof child === "string" && child))
      .map((child) => /** @type {Node | string} */ (child)),
  );
}

/** @template {HTMLElement} E @param {E} element @param {Record<string, string | number>} variables For the style sheet. */
export function sized(element, variables) {
  for (const [name, value] of Object.entries(variables)) element.style.setProperty(`--${name}`, String(value));
  return element;
}

/** @param {string} tag @param {Record<string, string>} attributes @param {...Node} children */
export function drawn(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {string} label @param {() => unknown} onclick @param {string} [className] @param {string} [ariaLabel] */
export function button(label, onclick, className = "", ariaLabel) {
  return make("button", { type: "button", className, onclick, ariaLabel }, label);
}

/** @param {string} label @param {HTMLElement} control */
export function field(label, control) {
  return make("label", "field", make("span", "", label), control);
}

/** @param {() => unknown} submit @param {string} className @param {...(Child | Child[])} children */
export function form(submit, className, ...children) {
  const element = make("form", className, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

/** @param {Passage} passage */
export function told({ parts, depth, kind }) {
  const spans = parts.map(([text, style]) => (style ? make("span", `as-${style}`, text) : text));
  return sized(make("p", `told is-${kind}`, spans), { depth });
}

/** @param {Problem} problem */
export function trouble({ message, hint, where, is_warning }) {
  const said = message[0].toUpperCase() + message.slice(1);
  return make(
    "p",
    is_warning ? "trouble is-warning" : "trouble",
    where && make("b", "", `${where}: `),
    said,
    hint && make("small", "", hint),
  );
}

/** @param {string} title @param {...(Child | Child[])} children */
export function dialog(title, ...children) {
  const element = make(
    "dialog",
    { ariaLabel: title, onclose: () => element.remove() },
    make("h2", "", title),
    ...children,
  );
  element.append(button("×", () => element.close(), "quiet close", "Close"));
  document.body.append(element);
  element.showModal();
  return element;
}

/** @param {Record<string, HTMLElement>} panels @param {() => void} [onchange] */
export function tabs(panels, onchange) {
  const names = Object.keys(panels);
  const buttons = names.map((name) =>
    Object.assign(
      button(name, () => choose(name)),
      { role: "tab" },
    ),
  );
  const list = make("div", { role: "tablist", className: "tabs" }, buttons);
  const state = { element: make("section", "tabbed", list, Object.values(panels)), chosen: "" };
  /** @param {string} name */
  function choose(name) {
    const isFirst = !state.chosen;
    state.chosen = name;
    names.forEach((each, n) => {
      Object.assign(buttons[n], { ariaSelected: String(each === name), tabIndex: each === name ? 0 : -1 });
      Object.assign(panels[each], { hidden: each !== name, role: "tabpanel", ariaLabel: each, tabIndex: 0 });
    });
    if (!isFirst) onchange?.();
  }
  list.addEventListener("keydown", ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const next = (names.indexOf(state.chosen) + step + names.length) % names.length;
    choose(names[next]);
    buttons[next].focus();
  });
  choose(names[0]);
  return state;
}

/** @param {string} title @param {...(Child | Child[])} more */
export function topBar(title, ...more) {
  document.title = `${title} · chase`;
  return make(
    "header",
    "top",
    make("a", { href: "#/", className: "home" }, "‹ Library"),
    make("h1", { dir: "auto" }, title),
    ...more,
  );
}

/** @param {string} page @param {string} name */
export function addressOf(page, name) {
  return `#/${page}/${encodeURIComponent(name)}`;
}

/** Calls once `delay` has passed without another call. @param {number} delay @param {() => unknown} work @param {AbortSignal} left */
export function afterPause(delay, work, left) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(() => left.aborted || work(), delay);
  };
}
