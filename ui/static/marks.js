// Sending what a person does with cells, in order. Marks that are made during a request go together in the next.

import { post, Unreachable } from "./server.js";

const MOST = 40; // in one request, which has a size limit
const GONE = "Chapterverse did not answer. Do this again once you have opened its new link.";

/** `settled(marks, answer)` hears of each request, and `changed()` that saving has begun or ended.
 * Asking again ends a request, so that its run can be shown. */
export function markQueue(path, { settled, changed }) {
  const waiting = [];
  const queue = { saving: null, add };
  const send = (marks, options) => post(path(), { marks: marks.map(({ id, ...mark }) => mark) }, options);

  function add(mark) {
    waiting.push(mark);
    if (queue.saving) return;
    queue.saving = drain();
    changed();
  }

  async function drain() {
    // The server stores one request at a time, so these follow the one that is under way.
    const flush = () => waiting.length && send(waiting.splice(0), { keepalive: true });
    addEventListener("pagehide", flush);
    while (waiting.length) {
      const again = waiting.slice(0, MOST).findIndex(({ action }) => action === "again");
      const marks = waiting.splice(0, again + 1 || MOST);
      const failed = (error) => ({ refused: marks.map(() => (error instanceof Unreachable ? GONE : error.message)) });
      settled(marks, await send(marks).catch(failed));
    }
    removeEventListener("pagehide", flush);
    queue.saving = null;
    changed();
  }

  return queue;
}
