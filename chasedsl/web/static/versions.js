// Texts of a script that its file does not have: those not yet saved, and those that another editor has displaced.

import { ask, Failure } from "./server.js";
import { namesFrom, recall, remember } from "./stored.js";

/**
 * @typedef {{text: string, stamp: string, id: string}} Saved
 * @typedef {object} Version
 * @property {string} name
 * @property {string} id The file's, which tells it from one of that name in another folder.
 * @property {string} text
 * @property {string} stamp The file as it was when this text began from it.
 * @property {number[]} earlier The prints of the texts that it has been since, any of which may have been saved.
 * @typedef {"unsaved" | "displaced"} Kind
 */

/** Each version has a place of its own, so that no tab can write over another's. @param {Kind} kind */
export const newPlace = (kind) => `${kind} ${Date.now()} ${Math.random()}`;

/** @param {string} place @param {Version | null} version */
export const put = (place, version) => remember(place, version ? JSON.stringify(version) : "");

/** The oldest first. @param {Kind} kind @returns {[place: string, version: Version][]} */
export const versions = (kind) => namesFrom(`${kind} `).map((place) => [place, JSON.parse(recall(place))]);

/** A text in 53 bits. @param {string} text */
export function printOf(text) {
  let [high, low] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    high = Math.imul(high ^ text.charCodeAt(at), 16777619) + 1;
    low = Math.imul(low + text.charCodeAt(at), 2654435761) ^ (low >>> 15);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** Gives the file's new stamp. A file with one of its own earlier texts is no conflict. @param {Version} version */
export async function save({ name, text, stamp, earlier }) {
  try {
    return /** @type {string} */ (await ask("/gm/save", name, text, stamp));
  } catch (error) {
    /** @type {Saved | false} */
    const file = error instanceof Failure && error.status === 409 && (await ask("/gm/script", name));
    if (!file || !earlier.includes(printOf(file.text))) throw error;
    return /** @type {string} */ (await ask("/gm/save", name, text, file.stamp));
  }
}

/** Saves what was left unsaved in this folder. Gives the names of the scripts where that needs the GM. */
export async function saveLeftovers() {
  const stuck = [];
  for (const [place, version] of versions("unsaved")) {
    /** @type {Saved | null} */
    const file = await ask("/gm/script", version.name).catch(() => null);
    if (file?.id !== version.id) continue;
    if (!(await save(version).catch(() => ""))) stuck.push(version.name);
    else if (recall(place) === JSON.stringify(version)) put(place, null);
  }
  return stuck;
}
