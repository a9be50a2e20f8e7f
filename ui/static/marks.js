// Sending what a person does with cells, in order. Marks that are made during a request go together in the next.

import { post } from "./server.js";

const MOST = 40; // Even with the longest texts, these fit in a request.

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
      const marks = waiting.splice(0, waiting.findIndex(({ action }) => action === "again") + 1 || MOST);
      const answer = await send(marks).catch(({ message }) => ({ refused: marks.map(() => message) }));
      await settled(marks, answer);
    }
    removeEventListener("pagehide", flush);
    queue.saving = null;
    changed();
  }

  return queue;
}
