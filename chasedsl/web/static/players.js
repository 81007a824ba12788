// A phone or a television. The server sends it only what the players may see.

/** @import {Scene} from "./shapes.js" */
import { actorCard, tellStory, track, words } from "./board.js";
import { fill, make, trouble } from "./page.js";
import { ask, follow, isLost, report, session } from "./server.js";
import { Turn } from "./turn.js";

/** @type {import("./shapes.js").Prompt} */
const OVER_TO_THE_GM = {
  heading: "Over to the GM",
  actor: "",
  asks: "question",
  lead_in: [],
  dice: "",
  why: "",
  chance: "",
  picks: [],
};
const title = make("h1", { dir: "auto" }, "chase");
const seat = make("span", "chip");
const board = make("section", { className: "board", ariaLabel: "The track" });
const said = make("div", "words");
const reply = make("div", { className: "reply", role: "alert" });
const cast = make("ul", { className: "cast", ariaLabel: "The actors" });
const story = make("div", { className: "story", role: "log", ariaLive: "off", ariaLabel: "The story", tabIndex: 0 });
const turn = new Turn((tap, ticket) =>
  ask("/seat/answer", { ...tap, ticket }).catch((error) => isLost(error) || report(reply, error)),
);
const main = make(
  "main",
  "players",
  make("div", "play", turn.element, reply, board, said),
  make("aside", { ariaLabel: "More" }, cast, story),
);

/** @param {Scene & {playing: string | null}} scene */
function show(scene) {
  if (scene.ticket && !main.classList.contains("is-my-turn")) scrollTo(0, 0);
  main.classList.toggle("is-my-turn", Boolean(scene.ticket));
  document.title = `${scene.ticket ? "Your turn · " : ""}${scene.title}`;
  seat.hidden = !scene.playing;
  fill(title, scene.title);
  fill(seat, `You are ${scene.playing}`);
  fill(reply);
  fill(board, track(scene));
  fill(said, words(scene));
  fill(
    cast,
    scene.cast.map((actor) => actorCard(scene, actor, (condition) => make("span", "chip", condition))),
  );
  turn.show({ ...scene, prompt: scene.prompt ?? (scene.outcome.length ? null : OVER_TO_THE_GM) });
  tellStory(story, scene.story);
}

/** @param {import("./server.js").Failure} failure */
function refused(failure) {
  if (failure.status === 403) report(main, failure);
  else fill(reply, trouble({ message: "this game cannot be shown just now", hint: "ask the GM" }));
}

session.key = location.hash.slice(1);
seat.hidden = turn.element.hidden = true;
fill(document.body, make("div", "root on-players", make("header", "top", make("span", "logo"), title, seat), main));
addEventListener("hashchange", () => location.reload());
follow("/seat/table", [], show, refused, new AbortController().signal);
