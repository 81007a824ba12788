// What the browser keeps for us. With cookies blocked, or no room left, it lasts only as long as the page.

/** @type {Map<string, string>} */
const forNow = new Map();

/** @template T @param {(storage: Storage) => T} use */
function inStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** @param {string} name */
export function recall(name) {
  return forNow.get(name) ?? inStorage((storage) => storage.getItem(name)) ?? "";
}

/** An empty value is forgotten. @param {string} name @param {string} value */
export function remember(name, value) {
  forNow.delete(name);
  const isKept = inStorage((storage) => (value ? storage.setItem(name, value) : storage.removeItem(name), true));
  if (value && !isKept) forNow.set(name, value);
}

/** @param {string} start */
export function namesFrom(start) {
  const names = new Set([...forNow.keys(), ...(inStorage(Object.keys) ?? [])]);
  return [...names].filter((name) => name.startsWith(start)).toSorted();
}
