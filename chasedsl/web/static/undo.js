// Undo, a word at a time. Chromium's own ends a step whenever any node leaves the page, which here is at every key.

/** @typedef {{text: string, start: number, end: number}} Moment */
const MOST_STEPS = 300;
const PAUSE = 1500;

/** Gives a way to forget all the steps. @param {HTMLTextAreaElement} box */
export function keepUndo(box) {
  /** @type {Record<string, Moment[]>} */
  const steps = { historyUndo: [], historyRedo: [] };
  const now = () => ({ text: box.value, start: box.selectionStart, end: box.selectionEnd });
  let before = now();
  let last = { kind: "", time: 0, at: 0 };

  /** @param {Event} event @param {string} way */
  function go(event, way) {
    event.preventDefault();
    const moment = steps[way].pop();
    if (!moment) return;
    steps[way === "historyUndo" ? "historyRedo" : "historyUndo"].push(now());
    box.value = moment.text;
    box.setSelectionRange(moment.start, moment.end);
    box.dispatchEvent(new InputEvent("input", { inputType: way }));
  }

  box.addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
    if (key === "z" || key === "y") go(event, key === "z" && !event.shiftKey ? "historyUndo" : "historyRedo");
  });
  box.addEventListener("beforeinput", (event) => {
    if (event.inputType in steps) go(event, event.inputType);
    else before = now();
  });
  box.addEventListener("input", (event) => {
    const { inputType = "", data } = /** @type {InputEvent} */ (event);
    const isOneKey =
      inputType.startsWith("deleteContent") || inputType === "insertCompositionText" || /^\S$/u.test(data ?? "");
    const goesOn =
      isOneKey && inputType === last.kind && before.start === last.at && event.timeStamp - last.time < PAUSE;
    if (!(inputType in steps)) {
      if (!goesOn) steps.historyUndo = [...steps.historyUndo.slice(-MOST_STEPS), before];
      steps.historyRedo = [];
    }
    last = { kind: isOneKey || data === " " ? inputType : "", time: event.timeStamp, at: box.selectionStart };
    before = now();
  });
  return () => Object.assign(steps, { historyUndo: [], historyRedo: [] });
}
