// One thread, whatever its status. The server holds all of its state, so a reload draws the same screen.

import { approvalCard } from "./approval.js";
import { $, attempt, button, counted, fill, h, icon, iconButton, problemLine } from "./dom.js";
import { confirmDeletion, followUp, wayOn } from "./next.js";
import { progressCard } from "./progress.js";
import { drafts, get, post, Unreachable } from "./server.js";
import { makeRoom, refreshThreads, STATUS } from "./sidebar.js";
import { downloadMenu, viewerFrame } from "./viewer.js";

const POLL = { here: 400, elsewhere: 2000 };

export function showThread(id, place = "", signal) {
  const [problem, above, view, below] = [problemLine(), h("div.above"), h("div.view"), h("div")];
  const screen = h("div.thread", problem, above, view, below);
  fill($("#screen"), screen);
  let [shown, seen, version, frame, progress, timer, latest] = [];
  let marks = Promise.resolve(); // They are sent in turn, so that none is lost.
  if (!place.startsWith("#")) place = "";

  const act = (work) => attempt(screen, problem, work);
  const send = async (path, body) => (await post(path, body), refresh());
  const remember = () =>
    history.replaceState(null, "", `#/thread/${id}${place && `/${encodeURIComponent(place)}`}`);
  const resume = (body) => send(`threads/${id}/resume`, body);

  function mark(body) {
    const saving = h("span.quiet", "Saving…");
    marks = marks.then(async () => {
      problem.textContent = "";
      $("#about").append(saving);
      await send(`threads/${id}/mark`, body).catch((error) => (problem.textContent = error.message));
      saving.remove();
    });
  }

  async function ask(body, key) {
    await post("threads", { follows: id, ...body });
    if (key) drafts.set(`from ${id}`, { key }); // The draft stays until the question is stored.
    await refresh();
  }

  async function refresh() {
    clearTimeout(timer);
    const own = (latest = get(`threads/${encodeURIComponent(id)}`));
    const thread = await own.catch((error) => ({ status: "lost", error, id }));
    if (signal.aborted || own !== latest) return;
    const isAway = thread.error instanceof Unreachable; // The list of threads says so.
    if (thread.status === "running" || isAway)
      timer = setTimeout(refresh, thread.run ? POLL.here : POLL.elsewhere);
    if (isAway) return;
    if (thread.stored && drafts.get(`from ${id}`))
      [drafts.get(`from ${id}`).key, `from ${id}`].forEach(drafts.drop);
    if (thread.id !== id) ((id = thread.id), remember());
    const state = JSON.stringify({ ...thread, run: Boolean(thread.run) });
    if (state !== shown) (draw(thread), refreshThreads());
    shown = state;
    if (thread.run) progress.update(thread.run);
  }

  function draw(thread) {
    const { status, title, folder, run } = thread;
    const hasView = thread.has_view || Boolean(run?.cell && frame);
    document.title = `${title ?? "Thread"} · Chapterverse`;
    if (!run) makeRoom(hasView && ["table", "questionnaire"].includes(thread.kind));
    fill(
      $("#about"),
      folder && h("span.place", { title: folder.path }, icon("folder"), h("span", folder.name)),
      STATUS[status] && h(`span.state.${status}`, STATUS[status]),
    );
    fill(
      $("#actions"),
      thread.has_view && downloadMenu(thread, act),
      status !== "running" &&
        status !== "refused" &&
        thread.error?.status !== 404 &&
        iconButton("bin", "Delete this thread", () => confirmDeletion(id)),
    );
    progress = run && progressCard(() => act(() => send(`threads/${id}/stop`)));
    const card =
      progress ||
      (thread.approval && !thread.outside
        ? approvalCard(thread, (decision) => resume({ decision, pending: thread.approval.id }))
        : wayOn(thread, () => act(() => resume({}))));
    screen.classList.toggle("scrolls", !hasView || Boolean(thread.approval));
    const heading = h(hasView ? "h1.unseen" : "h1", { dir: "auto" }, title ?? "This thread cannot be opened");
    const goesOn =
      run && h("p.quiet", "You can close this page. The work goes on while Chapterverse is running.");
    fill(
      above,
      hasView ? [heading, card] : h("div.sheet", { "data-wide": Boolean(run?.rows) }, heading, card, goesOn),
    );
    if (!hasView) (([frame, place] = [null, ""]), fill(view));
    else if (!frame)
      fill(
        view,
        (frame = viewerFrame(id, place, { mark, signal, moved: (hash) => ((place = hash), remember()) })),
      );
    else if (thread.version && thread.version !== version) frame.reload();
    version = thread.version;
    const takesMore =
      ["done", "rejected"].includes(status) && !thread.outside && ["question", "table"].includes(thread.kind);
    const searchUncited = () => act(() => send("checks", { folder: folder.path, upload: id, uncited: true }));
    fill(
      below,
      takesMore && followUp(thread, (body, key) => act(() => ask(body, key))),
      thread.unsearched > 0 &&
        !thread.outside &&
        h(
          "div.row.follow",
          h("p.quiet.grow", `${counted(thread.unsearched, "sentence")} without a citation went unchecked.`),
          button("", "Search the documents", searchUncited),
        ),
    );
  }

  addEventListener(
    "threads",
    ({ detail }) => {
      const entry = JSON.stringify(detail.find((one) => one.thread === id) ?? null);
      if (seen && entry !== seen && !progress) refresh();
      seen = entry;
    },
    { signal },
  );
  refresh();
}
