// Choosing a folder, and seeing what was read in it.

import { attempt, button, counted, dialog, figure, fill, h, icon, problemLine, progressBar } from "./dom.js";
import { drafts, post, sleep } from "./server.js";

/** The card's `path()` is the folder that is chosen. */
export function folderCard(roots, signal) {
  const key = `folder ${roots[0].path}`; // A start with another --docs begins there.
  const last = drafts.get(key);
  let folder = last ?? roots[0];
  let reading = {};
  let turn = 0;
  const [name, state] = [h("b", { dir: "auto" }), h("div.quiet", { role: "status" })];
  const files = button(".plain", "See files", () => listFiles(folder, reading, () => read(true)));
  const change = button(".plain", "Change", () => browse(roots, folder, choose));
  const card = h(
    "section.card.folder",
    { "aria-label": "Documents" },
    icon("folder"),
    h("div.grow", name, state),
    files,
    change,
  );

  function choose(chosen) {
    drafts.set(key, (folder = chosen));
    read(false);
  }

  async function read(by_meaning) {
    const own = ++turn;
    Object.assign(name, { textContent: folder.name, title: folder.path });
    files.hidden = true;
    fill(state, "Reading the documents…");
    try {
      for (let again = true; ; again = false) {
        const answer = await post("reading", { folder: folder.path, again, by_meaning });
        if (own !== turn || signal.aborted) return;
        if (!(reading = answer).progress) break;
        const { stage, done, total } = reading.progress;
        if (total)
          fill(state, `${stage}: ${figure(done)} of ${figure(total)}`, progressBar(reading.progress));
        await sleep(again ? 100 : 400);
      }
      const { problem, read, skipped, notices } = reading;
      const skips = skipped.count > 0 && [", ", h("span.doubt", `${figure(skipped.count)} skipped`)];
      fill(state, problem ? h("span.problem", problem) : [`${counted(read.count, "file")} read`, skips]);
      if (by_meaning)
        state.append(`. ${reading.meaning === "ready" ? "Search by meaning is ready." : notices.at(-1)}`);
      files.hidden = !(read.count + skipped.count);
    } catch (error) {
      if (error.status === 400 && folder.path !== roots[0].path)
        choose(roots[0]); // It is from an earlier start.
      else fill(state, h("span.problem", error.message));
    }
  }

  read(false);
  return Object.assign(card, { path: () => folder.path });
}

function listFiles(folder, { read, skipped, notices, meaning }, prepare) {
  const more = (count, shown) =>
    count > shown.length && h("li.quiet", `and ${figure(count - shown.length)} more`);
  const box = dialog(
    `Files in ${folder.name}`,
    notices.map((notice) => h("p.note", notice)),
    h(
      "div.scroll",
      { tabindex: 0, role: "group", "aria-label": "Files" },
      skipped.count > 0 && [
        h("h3", `Skipped, in whole or in part (${figure(skipped.count)})`),
        h(
          "ul.files",
          skipped.files.map(({ path, reason }) =>
            h("li", path, h("div.quiet", `${reason[0].toUpperCase()}${reason.slice(1)}.`)),
          ),
          more(skipped.count, skipped.files),
        ),
      ],
      h("h3", `Read (${figure(read.count)})`),
      h(
        "ul.files",
        read.paths.map((path) => h("li", path)),
        more(read.count, read.paths),
      ),
    ),
    h("p.quiet", "Hidden files, and those that a .gitignore names, are never read or listed."),
    meaning === "possible" &&
      h(
        "div.row",
        h("p.quiet.grow", "A large folder is searched by keywords only, until it has been prepared once."),
        button("", "Prepare search by meaning", () => (box.close(), prepare())),
      ),
  );
}

function browse(roots, start, choose) {
  const [place, problem] = [h("div"), problemLine()];
  const box = dialog("Choose a folder", place, problem);
  const entry = (folder) =>
    h(
      "li",
      button(
        ".plain",
        [
          icon("folder"),
          h("span.grow", folder.name),
          h("span.quiet", folder.files ? counted(folder.files, "file") : folder.path),
        ],
        () => open(folder),
      ),
    );
  const showRoots = () =>
    fill(place, h("ul.folders", roots.map(entry)))
      .querySelector("button")
      .focus();
  const open = (folder) =>
    attempt(box, problem, async () => {
      const { trail, folders } = await post("folders", { folder: folder.path });
      const use = button(
        ".primary",
        `Use ${folder.name}`,
        () => (box.close(), choose({ name: folder.name, path: folder.path })),
      );
      fill(
        place,
        h(
          "div.trail",
          roots.length > 1 && button(".link", "All folders", showRoots),
          trail.slice(0, -1).map((above) => button(".link", above.name, () => open(above))),
          h("b", folder.name),
        ),
        folders.length
          ? h("ul.folders.scroll", folders.map(entry))
          : h("p.quiet", "It has no subfolders with documents."),
        h(
          "div.row",
          h("p.quiet.grow", "Only the folders that Chapterverse was started with can be chosen."),
          use,
        ),
      );
      use.focus();
    });
  if (roots.length > 1) showRoots();
  else open(start);
}
