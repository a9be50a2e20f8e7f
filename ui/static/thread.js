// One thread, whatever its status. The server holds all of its state, so a reload draws the same screen.

import { approvalCard } from "./approval.js";
import { $, attempt, button, counted, fill, h, icon, iconButton, problemLine } from "./dom.js";
import { markQueue } from "./marks.js";
import { confirmDeletion, followUp, wayOn } from "./next.js";
import { progressCard } from "./progress.js";
import { drafts, get, post, Unreachable } from "./server.js";
import { makeRoom, refreshThreads, STATUS } from "./sidebar.js";
import { downloadMenu, viewerFrame } from "./viewer.js";

const POLL = { here: 400, elsewhere: 2000 };

export function showThread(id, place = "", signal) {
  const [problem, above, view, below] = [problemLine(), h("div.above"), h("div.view"), h("div")];
  const saving = h("span.quiet");
  const screen = h("div.thread", problem, above, view, below);
  fill($("#screen"), screen);
  let frame, progress, timer, latest;
  let shown, version, seen; // what was last drawn: the thread, its result in the frame, and its entry in the list
  if (!place.startsWith("#")) place = "";

  const marks = markQueue(() => `threads/${id}/marks`, {
    settled,
    changed() {
      saving.textContent = marks.saving ? "Saving…" : "";
      if (!marks.saving) refresh();
    },
  });
  // A download or a follow-up must have the marks that were made before it.
  const act = (work) => attempt(screen, problem, async () => (await marks.saving, work()));
  const send = (path, body) => post(path, body).then(refresh);
  const remember = () =>
    history.replaceState(null, "", `#/thread/${id}${place && `/${encodeURIComponent(place)}`}`);
  const resume = (body) => send(`threads/${id}/resume`, body);

  function settled(sent, { refused, since, version: now, page }) {
    const failures = sent.flatMap((mark, at) => (refused[at] ? notSaved(mark, refused[at]) : []));
    $("#lost").append(...failures);
    if (signal.aborted || !frame) return;
    const ids = sent.map((mark) => mark.id);
    if (page && since !== version) frame.reload(); // Something else has changed the table too.
    else frame.settle(ids, page);
    version = now ?? version;
    if (sent.at(-1).action === "again") refresh();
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
    const origin = thread.stored && drafts.get(`from ${id}`);
    if (origin) [origin.key, `from ${id}`].forEach(drafts.drop);
    if (thread.id !== id) {
      id = thread.id;
      remember();
    }
    const state = JSON.stringify({ ...thread, run: Boolean(thread.run), version: null });
    if (state !== shown) {
      draw(thread);
      refreshThreads();
    }
    shown = state;
    if (thread.version && thread.version !== version && !marks.saving) {
      frame?.reload();
      version = thread.version;
    }
    if (thread.run) progress.update(thread.run);
  }

  function draw(thread) {
    const hasView = thread.has_view || Boolean(thread.run?.cell && frame);
    document.title = `${thread.title ?? "Thread"} · Chapterverse`;
    if (!thread.run) makeRoom(hasView && ["table", "questionnaire"].includes(thread.kind));
    screen.classList.toggle("scrolls", !hasView || Boolean(thread.approval));
    drawTop(thread, act);
    $("#about").append(saving);
    drawAbove(thread, hasView);
    drawView(thread, hasView);
    fill(below, !thread.outside && nextStep(thread));
  }

  function drawAbove(thread, hasView) {
    const { title, run, approval } = thread;
    const decide = (decision) => resume({ decision, pending: approval.id });
    progress = run && progressCard(() => send(`threads/${id}/stop`).catch(({ message }) => (problem.textContent = message)));
    const card =
      progress ||
      (approval && !thread.outside ? approvalCard(thread, decide) : wayOn(thread, () => act(resume)));
    const heading = h(hasView ? "h1.unseen" : "h1", { dir: "auto" }, title ?? "This thread cannot be opened");
    const goesOn =
      run && h("p.quiet", "You can close this page. The work goes on while Chapterverse is running.");
    fill(
      above,
      hasView ? [heading, card] : h("div.sheet", { "data-wide": Boolean(run?.rows) }, heading, card, goesOn),
    );
  }

  function drawView(thread, hasView) {
    const moved = (hash) => {
      place = hash;
      remember();
    };
    if (!hasView) {
      [frame, place] = [null, ""];
      fill(view);
    } else if (!frame) {
      frame = viewerFrame(id, place, { mark: marks.add, moved, signal });
      version = thread.version;
      fill(view, frame);
    }
  }

  function nextStep(thread) {
    if (thread.unsearched) {
      const search = () =>
        act(() => send("checks", { folder: thread.folder.path, upload: id, uncited: true }));
      const said = `${counted(thread.unsearched, "sentence")} without a citation went unchecked.`;
      return h("div.row.follow", h("p.quiet.grow", said), button("", "Search the documents", search));
    }
    const takesMore =
      ["done", "rejected"].includes(thread.status) && ["question", "table"].includes(thread.kind);
    return takesMore && followUp(thread, (body, key) => act(() => ask(body, key)));
  }

  addEventListener(
    "threads",
    ({ detail }) => {
      const entry = JSON.stringify(detail.find((one) => one.thread === id) ?? null);
      if (entry !== seen && !progress && !marks.saving) refresh();
      seen = entry;
    },
    { signal },
  );
  refresh();
}

/** It stays until it is dismissed, since the person has moved on to other cells by then. */
function notSaved({ row, column, value, note }, reason) {
  const typed = [value, note].filter((text) => !reason.includes(text)).map((text) => ` You wrote “${text}”.`);
  const line = h(
    "p.problem.row",
    h("span.grow", h("b", `Not saved: ${row}, ${column}.`), " ", reason, typed),
    iconButton("remove", "Dismiss", () => line.remove()),
  );
  return line;
}

function drawTop(thread, act) {
  const { id, status, folder, error } = thread;
  const place = folder && h("span.place", { title: folder.path }, icon("folder"), h("span", folder.name));
  const canDelete = !["running", "refused"].includes(status) && error?.status !== 404;
  fill($("#about"), place, STATUS[status] && h(`span.state.${status}`, STATUS[status]));
  fill(
    $("#actions"),
    thread.has_view && downloadMenu(thread, act),
    canDelete && iconButton("bin", "Delete this thread", () => confirmDeletion(id)),
  );
}
