// The library: the folder's scripts and saved games, and ways to begin a new chase.

/** @import {Problem} from "./shapes.js" */
/** @import {Child} from "./page.js" */
import { addressOf, button, dialog, field, fill, form, make, told, topBar, trouble } from "./page.js";
import { ask, report } from "./server.js";
import { saveLeftovers } from "./versions.js";

/**
 * @typedef {[name: string, title: string, rules: string, about: string]} Listed
 * @typedef {{name: string, title?: string, about?: string, can_resume?: boolean, problems?: Problem[]}} Game
 * @typedef {{folder: string, is_writable: boolean, left_out: string, scripts: Listed[], games: Game[], examples: Listed[], systems: Listed[]}} Library
 */

/** Has the server make a file, and opens it. Gives true if that worked. @param {string} page @param {string} job @param {...string} args */
export async function makeAndOpen(page, job, ...args) {
  if (document.body.ariaBusy) return;
  document.body.ariaBusy = "true";
  try {
    location.hash = addressOf(page, await ask(`/gm/${job}`, ...args));
    return true;
  } catch (error) {
    const where = make("div", { role: "alert" });
    report(where, error);
    dialog("That did not work", where);
  } finally {
    document.body.ariaBusy = null;
  }
}

/** With all that has been typed. A text that cannot be saved is shown in place of the game. @param {string} name */
export async function play(name) {
  const [stuck] = await saveLeftovers();
  if (stuck) location.hash = addressOf("write", stuck);
  else await makeAndOpen("table", "start", name);
}

/** @param {string} title @param {string} tag @param {Child | Child[]} about @param {...Child} actions */
function card(title, tag, about, ...actions) {
  return make(
    "li",
    "card",
    make("h3", { dir: "auto" }, title),
    make("p", "tag", tag),
    make("div", "about", about),
    make("p", "actions", actions),
  );
}

/** @param {string} label @param {string} page @param {string} name @param {string} [className] */
function link(label, page, name, className = "") {
  return make(
    "a",
    { href: addressOf(page, name), className: `button ${className}`, ariaLabel: `${label} ${name}` },
    label,
  );
}

/** @param {Listed} script */
function scriptCard([name, title, rules, about]) {
  const start = button("Play", () => play(name), "main", `Play ${name}`);
  return card(
    title || name,
    [title && name, rules].filter(Boolean).join(" · "),
    about,
    rules && start,
    link("Write", "write", name),
  );
}

/** @param {Game} game */
function gameCard({ name, title, about, can_resume, problems }) {
  if (problems) return card(name, "cannot be opened", problems.map(trouble));
  const keep = button("Export", () => makeAndOpen("write", "export", name), "", `Export ${name}`);
  return card(
    title || name,
    name,
    about,
    can_resume && link("Resume", "table", name, "main"),
    link("Read", "read", name),
    keep,
  );
}

/** @param {Listed} example */
function exampleCard([name, title, rules, about]) {
  return card(
    title || name,
    rules,
    about,
    button("Copy and open", () => makeAndOpen("write", "copy", name), "", `Copy and open ${name}`),
  );
}

/** @param {Listed[]} systems */
function newChase(systems) {
  const name = make("input", { required: true, value: "my-chase", maxLength: 80 });
  const choices = systems.map(([value, game, , help], n) =>
    make(
      "label",
      "choice",
      make("input", { type: "radio", name: "rules", value, checked: !n }),
      make("span", "", make("b", "", game === value ? `Another game (rules ${value})` : game), make("small", "", help)),
    ),
  );
  const begin = () => makeAndOpen("write", "new", name.value.trim(), String(new FormData(asked).get("rules")));
  const asked = form(
    begin,
    "stack",
    field("File name", name),
    make("fieldset", "stack", make("legend", "", "Game"), choices),
    make("button", "main", "Create"),
  );
  dialog("A new chase", asked);
  name.select();
}

/** @param {string} title @param {HTMLElement[]} cards @param {string} [otherwise] */
function shelf(title, cards, otherwise) {
  return (
    (cards.length || otherwise) &&
    make(
      "section",
      "",
      make("h2", "", title),
      cards.length ? make("ul", "cards", cards) : make("p", "faint", otherwise),
    )
  );
}

/** @param {HTMLElement} root */
export async function library(root) {
  const stuck = await saveLeftovers();
  /** @type {Library} */
  const { folder, is_writable, left_out, scripts, games, examples, systems } = await ask("/gm/library");
  document.title = `${folder} · chase`;
  const unwritable = {
    message: "nothing can be saved in this folder",
    hint: "stop chase serve, and start it in a folder of your own",
  };
  fill(
    root,
    make(
      "header",
      "top",
      make("span", "logo"),
      make("h1", { dir: "auto" }, folder),
      button("New chase", () => newChase(systems), "main"),
    ),
    make(
      "main",
      "shelves",
      !is_writable && trouble(unwritable),
      left_out &&
        trouble({
          message: `this list leaves out ${left_out}`,
          hint: "serve a smaller folder to see them",
          is_warning: true,
        }),
      stuck.map((where) =>
        trouble({ where, message: "some of what you typed is not saved", hint: "open it with Write" }),
      ),
      shelf("Your chases", scripts.map(scriptCard), "There are none here yet. Start a new one, or copy an example."),
      shelf("Saved games", games.map(gameCard)),
      shelf("Examples", examples.map(exampleCard)),
    ),
  );
}

/** @param {HTMLElement} root @param {string} name */
export async function read(root, name) {
  const story = await ask("/gm/read", name);
  fill(
    root,
    topBar(
      name,
      button("Export as a script", () => makeAndOpen("write", "export", name)),
    ),
    make("main", "reading", story.map(told)),
  );
}
