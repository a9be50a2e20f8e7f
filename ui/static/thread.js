// One thread, whatever its status. The server holds all of its state, so a reload draws the same screen.

import { approvalCard } from "./approval.js";
import { $, attempt, button, counted, dialog, figure, fill, h, icon, iconButton, problemLine, sendOnEnter } from "./dom.js";
import { progressCard } from "./progress.js";
import { drafts, get, kept, post, request, Unreachable } from "./server.js";
import { makeRoom, refreshThreads, STATUS } from "./sidebar.js";
import { downloadMenu, viewerFrame } from "./viewer.js";

const POLL = { here: 400, elsewhere: 2000 };
const OUTSIDE = "Its folder is not among those that Chapterverse was started with, so it cannot go on, and its files are not opened.";

export function showThread(id, place = "", signal) {
  const [problem, above, view, below] = [problemLine(), h("div.above"), h("div.view"), h("div")];
  const screen = h("div.thread", problem, above, view, below);
  fill($("#screen"), screen);
  let [shown, seen, version, frame, progress, timer, latest] = [];
  let marks = Promise.resolve(); // They are sent in turn, so that none is lost.
  if (!place.startsWith("#")) place = "";

  const act = (work) => attempt(screen, problem, work);
  const send = async (path, body) => (await post(path, body), refresh());
  const remember = () => history.replaceState(null, "", `#/thread/${id}${place && `/${encodeURIComponent(place)}`}`);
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
    if (thread.status === "running" || isAway) timer = setTimeout(refresh, thread.run ? POLL.here : POLL.elsewhere);
    if (isAway) return;
    if (thread.stored && drafts.get(`from ${id}`)) [drafts.get(`from ${id}`).key, `from ${id}`].forEach(drafts.drop);
    if (thread.id !== id) (id = thread.id), remember();
    const state = JSON.stringify({ ...thread, run: Boolean(thread.run) });
    if (state !== shown) draw(thread), refreshThreads();
    shown = state;
    if (thread.run) progress.update(thread.run);
  }

  function draw(thread) {
    const { status, title, folder, run } = thread;
    const hasView = thread.has_view || Boolean(run?.cell && frame);
    document.title = `${title ?? "Thread"} · Chapterverse`;
    if (!run) makeRoom(hasView && ["table", "questionnaire"].includes(thread.kind));
    fill($("#about"),
      folder && h("span.place", { title: folder.path }, icon("folder"), h("span", folder.name)),
      STATUS[status] && h(`span.state.${status}`, STATUS[status]));
    fill($("#actions"),
      thread.has_view && downloadMenu(thread, act),
      status !== "running" && status !== "refused" && thread.error?.status !== 404 && iconButton("bin", "Delete this thread", () => confirmDeletion(id)));
    progress = run && progressCard(() => act(() => send(`threads/${id}/stop`)));
    const card = progress || (thread.approval && !thread.outside
      ? approvalCard(thread, (decision) => resume({ decision, pending: thread.approval.id }))
      : wayOn(thread, () => act(() => resume({}))));
    screen.classList.toggle("scrolls", !hasView || Boolean(thread.approval));
    const heading = h(hasView ? "h1.unseen" : "h1", { dir: "auto" }, title ?? "This thread cannot be opened");
    const goesOn = run && h("p.quiet", "You can close this page. The work goes on while Chapterverse is running.");
    fill(above, hasView ? [heading, card] : h("div.sheet", { "data-wide": Boolean(run?.rows) }, heading, card, goesOn));
    if (!hasView) [frame, place] = [null, ""], fill(view);
    else if (!frame) fill(view, (frame = viewerFrame(id, place, { mark, signal, moved: (hash) => ((place = hash), remember()) })));
    else if (thread.version && thread.version !== version) frame.reload();
    version = thread.version;
    const takesMore = ["done", "rejected"].includes(status) && !thread.outside && ["question", "table"].includes(thread.kind);
    const searchUncited = () => act(() => send("checks", { folder: folder.path, upload: id, uncited: true }));
    fill(below,
      takesMore && followUp(thread, (body, key) => act(() => ask(body, key))),
      thread.unsearched > 0 && !thread.outside && h("div.row.follow",
        h("p.quiet.grow", `${counted(thread.unsearched, "sentence")} without a citation went unchecked.`),
        button("", "Search the documents", searchUncited)));
  }

  addEventListener("threads", ({ detail }) => {
    const entry = JSON.stringify(detail.find((one) => one.thread === id) ?? null);
    if (seen && entry !== seen && !progress) refresh();
    seen = entry;
  }, { signal });
  refresh();
}

/** What happened to a thread that has no finished result, and the button that goes on from there. */
function wayOn({ id, status, kind, stopped, problem, error, budget = {}, outside, model_failed }, resume) {
  const limits = [budget.max_tokens && `${figure(budget.max_tokens)} tokens`, budget.max_calls && `${figure(budget.max_calls)} model calls`].filter(Boolean);
  const again = button(".primary", limits.length ? "Raise the budget and go on" : status === "failed" || kind === "check" ? "Try again" : "Go on", resume);
  const back = h("a.button", { href: drafts.get(`from ${id}`)?.hash || "#/new/ask" }, "Back");
  const keeps = kind === "check" ? "" : limits.length ? `Going on allows ${limits.join(" and ")} in all.` : "What was finished is kept.";
  const [said, more, way] = (outside && ["This thread can only be read.", OUTSIDE]) || {
    lost: [error?.message, "", back],
    refused: ["It could not start.", "", back],
    running: ["It is running in another window or terminal.", "The result will appear here."],
    rejected: ["You rejected the plan.", "Nothing more was run."],
    interrupted: ["It was interrupted before it finished.", keeps, again],
    partial: [stopped ?? "It stopped before it finished.", keeps, again],
    failed: [stopped ?? "It failed.", keeps, again],
  }[status] || [];
  return (said || problem) && h("section.card.row.stopped", { "aria-label": "Status" },
    h("p.grow", said && h("b", said), " ", [problem, more].filter(Boolean).join(" ")),
    model_failed && !outside && button("", "Model settings", () => $("#model").click()), way);
}

function followUp({ id, kind, had_table }, ask) {
  const key = `follow ${id}`;
  const box = kept(key, h("textarea", { "aria-label": "Ask a follow-up", placeholder: "Ask a follow-up", rows: 1, required: true, dir: "auto", onkeydown: sendOnEnter }));
  const onsubmit = (event) => {
    event.preventDefault();
    ask({ question: box.value }, key);
  };
  return h("form.row.follow", { onsubmit }, box, h("button.primary", "Ask"),
    kind === "table" && !had_table && h("a.button", { href: `#/new/table/${id}` }, "Add columns"),
    had_table && button("", "Back to the table", () => ask({ columns: [] })));
}

function confirmDeletion(id) {
  const problem = problemLine();
  const remove = () => attempt(box, problem, async () => {
    await request(`threads/${id}`, { method: "DELETE" });
    location.hash = "#/new/ask";
    refreshThreads();
  });
  const box = dialog("Delete this thread?",
    h("p", "Its answers, your corrections and any file that you uploaded for it are deleted for good. The documents are not touched."),
    problem, h("div.row.end", button("", "Keep it", () => box.close()), button(".danger", "Delete", remove)));
}
