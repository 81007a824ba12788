// A list of completions for a text box. Tab takes the first, and the arrows choose another.

/** @import {Suggestion} from "./shapes.js" */
import { fill, make } from "./page.js";

/** As if it were typed. @param {HTMLInputElement | HTMLTextAreaElement} box @param {number} start @param {number} end @param {string} text */
export function replaceText(box, start, end, text) {
  box.focus({ preventScroll: true });
  box.setRangeText(text, start, end, "end");
  box.dispatchEvent(new InputEvent("input"));
}

/** The server counts characters, and JavaScript counts an emoji as two. @param {string} text @param {number} characters */
export function unitsIn(text, characters) {
  return [...text].slice(0, characters).join("").length;
}

export class Suggestions {
  /** @param {HTMLInputElement | HTMLTextAreaElement} box */
  constructor(box) {
    this.box = box;
    /** @type {Suggestion[]} */
    this.items = [];
    this.chosen = -1;
    this.element = make("ul", {
      className: "suggestions",
      role: "listbox",
      ariaLabel: "Completions",
      hidden: true,
      id: "suggestions",
      tabIndex: -1,
    });
    this.element.addEventListener("mousedown", (event) => event.preventDefault());
    /** @type {HTMLElement} */ (box).addEventListener(
      "keydown",
      (event) => this.onKey(event) && event.preventDefault(),
    );
    for (const name of ["blur", "input", "click"]) box.addEventListener(name, () => this.show([]));
    box.setAttribute("aria-controls", this.element.id);
  }

  /** The cursor's line, up to the cursor. */
  typed() {
    const before = this.box.value.slice(0, this.box.selectionStart ?? 0);
    return before.slice(before.lastIndexOf("\n") + 1);
  }

  /** @param {Suggestion[]} items */
  show(items) {
    const before = [...this.typed()];
    this.items = items.filter(
      ({ text, replaces }) => !replaces || before.slice(-replaces).join("").toLowerCase() !== text.toLowerCase(),
    );
    const rows = this.items.map((item, n) =>
      make(
        "li",
        { role: "option", id: `suggestion-${n}`, onclick: () => this.take(item) },
        make("b", "", item.text),
        make("small", "", item.help),
      ),
    );
    fill(this.element, rows);
    this.element.hidden = !rows.length;
    this.choose(-1);
  }

  /** @param {number} chosen */
  choose(chosen) {
    this.chosen = chosen;
    [...this.element.children].forEach((row, n) => (row.ariaSelected = String(n === chosen)));
    this.element.children[chosen]?.scrollIntoView({ block: "nearest" });
    if (chosen < 0) this.box.removeAttribute("aria-activedescendant");
    else this.box.setAttribute("aria-activedescendant", `suggestion-${chosen}`);
  }

  /** Whether the key was for the list. @param {KeyboardEvent} event */
  onKey({ key, shiftKey, isComposing }) {
    const count = this.items.length;
    if (!count || isComposing || key === "Shift") return false;
    if (key === "ArrowDown" || key === "ArrowUp")
      this.choose(key === "ArrowDown" ? (this.chosen + 1) % count : (Math.max(0, this.chosen) + count - 1) % count);
    else if ((key === "Tab" && !shiftKey) || (key === "Enter" && this.chosen >= 0))
      this.take(this.items[Math.max(0, this.chosen)]);
    else {
      this.show([]);
      return key === "Escape";
    }
    return true;
  }

  /** @param {Suggestion} item */
  take({ text, replaces }) {
    const end = this.box.selectionStart ?? 0;
    const line = this.typed();
    const rest = replaces ? (/^[\p{L}\p{M}\p{N}_]*/u.exec(this.box.value.slice(end))?.[0].length ?? 0) : 0;
    replaceText(this.box, end - line.length + unitsIn(line, [...line].length - replaces), end + rest, text);
  }
}
