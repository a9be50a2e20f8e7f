// The address says which screen is shown: #/new/KIND[/THREAD], or #/thread/ID[/the viewer's own place].

import { showCompose } from "./compose.js";
import { $, fill, h } from "./dom.js";
import { get } from "./server.js";
import { startSidebar } from "./sidebar.js";
import { showThread } from "./thread.js";

let leaving = new AbortController();

function route(setup) {
  leaving.abort();
  leaving = new AbortController();
  for (const part of ["#about", "#actions", "#screen"]) fill($(part));
  document.querySelector("dialog")?.close();
  const [, screen, first, second] = location.hash.split("/").map(decodeURIComponent);
  if (screen === "thread" && first) showThread(first, second, leaving.signal);
  else showCompose(setup, first, second, leaving.signal);
}

try {
  const setup = await get("setup");
  startSidebar(setup);
  addEventListener("hashchange", () => route(setup));
  route(setup);
} catch (error) {
  fill($("#screen"), h("p.waiting", error.message));
}
