// Trying other values for any number in the script, without changing it until one is kept.

/** @import {Editor} from "./editor.js" */
import { button, field, fill, make } from "./page.js";
import { replaceText } from "./suggest.js";

/** @typedef {{line: number, start: number, end: number, label: string}} Found */
const NO_SETTING = /^\s*(expect|balance|seed|rounds?|turns?|played)\b|\b(rolled|drew)\b[\d\s]*$|^\s*$/i;

export class Slider {
  /** @param {Editor} editor @param {() => void} onchange */
  constructor(editor, onchange) {
    this.editor = editor;
    /** @type {Found[]} */
    this.numbers = [];
    this.which = make("select", { onchange: () => (this.reset(), onchange()) });
    this.range = make("input", {
      type: "range",
      ariaLabel: "The value to try",
      oninput: () => (this.show(), onchange()),
    });
    this.value = make("output");
    this.keep = button("Keep", () => this.write());
    this.controls = make("div", "sliding", this.range, this.value, this.keep);
    this.element = make("div", "slider", field("What if I change", this.which), this.controls);
    this.refresh();
  }

  get chosen() {
    return this.numbers[this.which.selectedIndex - 1];
  }

  /** After the script has changed. */
  refresh() {
    const old = this.chosen;
    this.numbers = this.editor.lines.slice(0, 1000).flatMap((text, n) =>
      this.editor
        .spans(text)
        .filter(
          ({ kind, start, end }) =>
            kind === "constant" &&
            /^[-+]?\d+%?$/.test(text.slice(start, end)) &&
            !NO_SETTING.test(text.slice(0, start)),
        )
        .map(({ start, end }) => {
          const [head, ...clauses] = text
            .slice(0, start)
            .trim()
            .split(/\s*[,:;]\s*/);
          const words = clauses.length ? `${head}: ${clauses.at(-1)}` : head;
          return {
            line: n + 1,
            start,
            end: end - Number(text[end - 1] === "%"),
            label: `${words} ${text.slice(start, end)} (line ${n + 1})`,
          };
        }),
    );
    fill(
      this.which,
      new Option("nothing"),
      this.numbers.map(({ label }) => new Option(label)),
    );
    this.which.selectedIndex =
      1 + this.numbers.findIndex(({ line, start }) => line === old?.line && start === old.start);
    this.reset();
  }

  written() {
    return this.chosen ? this.editor.lines[this.chosen.line - 1].slice(this.chosen.start, this.chosen.end) : "0";
  }

  reset() {
    const [number, isSigned] = [Number(this.written()), /^[-+]/.test(this.written())];
    const reach = Math.max(5, Math.abs(number));
    Object.assign(this.range, { min: isSigned ? number - reach : 0, max: number + reach, value: number });
    this.show();
  }

  show() {
    this.controls.hidden = !this.chosen;
    fill(this.value, this.tried());
    this.keep.disabled = !this.isTrying;
  }

  get isTrying() {
    return Number(this.range.value) !== Number(this.written());
  }

  tried() {
    return (/^[-+]/.test(this.written()) && Number(this.range.value) >= 0 ? "+" : "") + this.range.value;
  }

  /** @returns {[number, number]} */
  place() {
    const start = this.editor.startOf(this.chosen.line);
    return [start + this.chosen.start, start + this.chosen.end];
  }

  /** The script, with the value that is being tried. */
  text() {
    const { value } = this.editor.box;
    return this.isTrying ? value.slice(0, this.place()[0]) + this.tried() + value.slice(this.place()[1]) : value;
  }

  write() {
    replaceText(this.editor.box, ...this.place(), this.tried());
  }
}
