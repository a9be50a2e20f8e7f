// The report's own viewer in a frame, and the files that a result can be saved as.

import { h, icon } from "./dom.js";
import { address, request } from "./server.js";

/** `mark` is given what a person did with a cell, and `moved` the viewer's place whenever that changes. */
export function viewerFrame(id, place, { mark, moved, signal }) {
  const frame = h("iframe", {
    title: "The result and its evidence",
    allow: "clipboard-write",
    src: address(`threads/${id}/view${place}`),
  });
  addEventListener(
    "message",
    ({ source, origin, data }) => {
      if (source !== frame.contentWindow || origin !== location.origin) return;
      const { chapterverse: action, hash, ...more } = data ?? {};
      if (action === "chosen") moved(hash);
      else if (action) mark({ action, ...more });
    },
    { signal },
  );
  const loading = () => new Promise((then) => frame.addEventListener("load", then, { once: true }));
  let loaded = loading();
  return Object.assign(frame, {
    reload() {
      loaded = loading();
      frame.contentWindow.location.reload();
    },
    settle(ids, page) {
      const message = { chapterverse: "settled", ids, page };
      loaded.then(() => frame.contentWindow?.postMessage(message, location.origin));
    },
  });
}

function formatsOf({ kind, fills }) {
  const page = ["html", "Web page", "with the evidence, to share"];
  const data = ["json", "JSON", "for programs"];
  if (kind === "check") return [page, data];
  const sheets = [
    ["xlsx", "Excel"],
    ["csv", "CSV"],
  ].map(([suffix, name]) => [suffix, name, fills && "your questionnaire, filled in"]);
  const texts = [page, ["docx", "Word"], ["md", "Markdown"]];
  return kind === "question"
    ? [...texts, ...sheets, data]
    : [...(fills === ".csv" ? sheets.reverse() : sheets), ...texts, data];
}

/** The file is fetched first, so that a refusal is a sentence on the page and not a broken download. */
export function downloadMenu(thread, act) {
  async function save(suffix) {
    const response = await request(`threads/${thread.id}/file/${suffix}`);
    const download = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  const menu = h(
    "div.menu",
    { id: "formats", popover: true },
    formatsOf(thread).map(([suffix, name, purpose]) =>
      h(
        "button.plain",
        { type: "button", onclick: () => (menu.hidePopover(), act(() => save(suffix))) },
        h("span.grow", name, purpose && h("span.quiet", purpose)),
        h("span.quiet", `.${suffix}`),
      ),
    ),
  );
  return [h("button", { type: "button", popovertarget: "formats" }, icon("download"), "Download"), menu];
}
