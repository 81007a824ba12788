// Who is up, and the buttons to answer with.

/** @import {Pick, Prompt, Scene, Tap} from "./shapes.js" */
import { token } from "./board.js";
import { button, fill, form, make } from "./page.js";
import { recall, remember } from "./stored.js";

export class Turn {
  /** @param {(tap: Tap, ticket: string) => unknown} send */
  constructor(send) {
    this.send = send;
    this.element = make("section", { className: "turn", ariaLabel: "The turn" });
    this.heading = make("div", { className: "asking", role: "status" });
    this.answers = make("div");
    this.realDice = make("input", { type: "checkbox", checked: Boolean(recall("real dice")) });
    this.realDice.addEventListener("change", () => remember("real dice", this.realDice.checked ? "yes" : ""));
    this.toggle = make("label", "toggle", this.realDice, "Real dice");
    this.shown = "";
    fill(this.element, make("div", "turn-top", this.heading, this.toggle), this.answers);
  }

  /** Dice that are half typed stay, for as long as the same thing is asked. @param {Scene} scene */
  show(scene) {
    const { prompt, ticket } = scene;
    this.element.hidden = !prompt;
    this.toggle.hidden = !ticket;
    if (this.shown === (this.shown = JSON.stringify([prompt, ticket])) || !prompt) return;
    const hadFocus = this.answers.contains(document.activeElement);
    const about = [...prompt.lead_in, prompt.why].filter(Boolean).map((text) => make("small", "", text));
    fill(
      this.heading,
      prompt.actor && token(scene, prompt.actor),
      make("div", "", make("h2", { dir: "auto" }, prompt.heading), about),
    );
    // Each button keeps its own ticket, so one that is outdated cannot answer a newer prompt.
    const send = (/** @type {Tap} */ tap) => this.send(tap, ticket);
    fill(this.answers, ticket ? this.controls(prompt, send) : []);
    const next = /** @type {HTMLElement | null} */ (
      (this.realDice.checked && this.answers.querySelector("input")) ||
        this.answers.querySelector(".main") ||
        this.answers.querySelector(".pick")
    );
    if (hadFocus) next?.focus({ preventScroll: true });
  }

  /** @param {Prompt} prompt @param {(tap: Tap) => unknown} send */
  controls({ asks, dice, chance, picks }, send) {
    /** @param {Pick} pick */
    const choose = ({ key }) => send({ pick: key, and_throw: asks === "option" && !this.realDice.checked });
    if (asks !== "roll")
      return [
        make(
          "div",
          "picks",
          picks.map((pick) => pickButton(pick, () => choose(pick))),
        ),
      ];
    const faces = make("input", {
      inputMode: "text",
      enterKeyHint: "done",
      placeholder: "or type your dice",
      ariaLabel: "The dice as they fell",
      autocomplete: "off",
      required: true,
    });
    const roll = pickButton({ key: "", label: `Roll ${dice}`, about: "", chance, is_default: true }, () => send({}));
    return [
      make(
        "div",
        "rolling",
        roll,
        form(() => send({ dice: faces.value }), "row", faces, make("button", "", "Use")),
      ),
      picks.length &&
        make(
          "p",
          "actions",
          make("small", "faint", "Or change to"),
          picks.map((pick) => button(pick.label, () => choose(pick), "small")),
        ),
    ];
  }
}

/** @param {Pick} pick @param {() => unknown} choose */
function pickButton({ key, label, about, chance, is_default }, choose) {
  // The second half of a double tap would land on the next actor's button.
  const onclick = (/** @type {MouseEvent} */ event) => event.detail > 1 || choose();
  return make(
    "button",
    { type: "button", className: is_default ? "pick main" : "pick", onclick },
    make("span", "", key && make("kbd", "", key), make("b", { dir: "auto" }, label)),
    chance && make("span", "chance", chance),
    about && make("small", "", about),
  );
}
