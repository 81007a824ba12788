// Keeping a script saved. Until the file has the text, the browser does.

import { makeAndOpen } from "./library.js";
import { afterPause, button, fill, make } from "./page.js";
import { ask, Failure, isLost, report } from "./server.js";

/** @typedef {{text: string, stamp: string, id: string}} Saved */
const BEFORE_SAVING = 600;
const BETWEEN_LOOKS = 2000;

export class Draft {
  /** @param {string} name @param {Saved} file */
  constructor(name, file) {
    const kept = JSON.parse(localStorage.getItem(file.id) ?? "null");
    this.name = name;
    this.id = file.id;
    /** @type {string} */
    this.text = kept?.text ?? file.text;
    /** The file as it was when this text began from it. @type {string} */
    this.stamp = kept && kept.text !== file.text ? kept.stamp : file.stamp;
    this.isSaved = this.text === file.text;
    this.status = make("span", { className: "saved", role: "status" }, "Saved");
    this.trouble = make("div", { role: "alert" });
    this.turn = Promise.resolve();
    this.replace = (/** @type {string} */ _text) => {};
    this.soon = () => {};
  }

  /** @param {(text: string) => void} replace Puts the file's text in the editor. @param {AbortSignal} left */
  keep(replace, left) {
    this.replace = replace;
    this.soon = afterPause(BEFORE_SAVING, () => this.sync(), left);
    const timer = setInterval(() => document.hidden || this.sync(), BETWEEN_LOOKS);
    left.addEventListener("abort", () => {
      clearInterval(timer);
      this.sync();
    });
    addEventListener("beforeunload", (event) => this.isSaved || event.preventDefault(), { signal: left });
    this.sync();
  }

  /** @param {string} text */
  change(text) {
    if (text === this.text) return;
    [this.text, this.isSaved] = [text, false];
    this.note("Saving…");
    this.soon();
  }

  /** @param {string} status */
  note(status) {
    if (this.status.textContent !== status) fill(this.status, status);
    this.status.classList.toggle("is-unsaved", status === "Not saved");
    try {
      if (this.isSaved) localStorage.removeItem(this.id);
      else localStorage.setItem(this.id, JSON.stringify({ text: this.text, stamp: this.stamp }));
    } catch {
      // The browser is full. The page still has the text, and warns before it is closed.
    }
  }

  /** Saves, or takes up what another editor has saved. One at a time, since each needs the last one's stamp. */
  sync() {
    return (this.turn = this.turn.then(() => (this.isSaved ? this.look() : this.save())));
  }

  async look() {
    /** @type {Saved | null} */
    const file = await ask("/gm/script", this.name).catch(() => null);
    if (file && this.isSaved && file.stamp !== this.stamp) this.take(file);
  }

  /** @param {Saved} file */
  take({ text, stamp }) {
    [this.text, this.stamp, this.isSaved] = [text, stamp, true];
    this.replace(text);
    this.note("Saved");
    fill(this.trouble);
  }

  async save() {
    const { text } = this;
    try {
      this.stamp = await ask("/gm/save", this.name, text, this.stamp);
      this.isSaved = text === this.text;
      this.note(this.isSaved ? "Saved" : "Saving…");
      fill(this.trouble);
    } catch (error) {
      this.note("Not saved");
      if (isLost(error) || this.trouble.childElementCount) return;
      report(this.trouble, error);
      if (error instanceof Failure && error.status === 409) this.trouble.append(this.waysOut());
    }
  }

  waysOut() {
    const giveWay = async () => this.take(await ask("/gm/script", this.name));
    const keepBoth = async () => {
      const here = location.hash;
      await makeAndOpen("write", "add", this.name, this.text);
      if (location.hash === here) return;
      this.isSaved = true;
      this.note("Saved");
    };
    return make("p", "actions", button("Keep mine as a copy", keepBoth, "main"), button("Throw mine away", giveWay));
  }
}
