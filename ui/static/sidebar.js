// The list of threads, and which model is in use.

import { $, dialog, fill, h, icon } from "./dom.js";
import { get, sleep } from "./server.js";

export const STATUS = {
  running: "Running",
  paused: "Waiting for you",
  partial: "Not finished",
  failed: "Failed",
  interrupted: "Interrupted",
  rejected: "Rejected",
};
const LISTED = 200;
const narrow = matchMedia("(max-width: 60rem)");
const roomy = matchMedia("(min-width: 100rem)");
let entries = [];
let showsGrid = false;
let preferred; // once someone has opened or closed the list themselves

function open(wanted) {
  document.body.classList.toggle("with-side", wanted);
  $("#menu").ariaExpanded = wanted;
}

const settle = () => open(!narrow.matches && (preferred ?? (!showsGrid || roomy.matches)));

/** A grid and its evidence need a laptop's whole width, so the list steps aside. */
export function makeRoom(forGrid) {
  showsGrid = forGrid;
  if (!narrow.matches) settle();
}

export function startSidebar(setup) {
  fill($("#menu"), icon("menu"), "Threads").onclick = () => {
    open($("#menu").ariaExpanded !== "true");
    if (narrow.matches) $("#new").focus();
    else preferred = $("#menu").ariaExpanded === "true";
  };
  narrow.onchange = $("#shade").onclick = settle;
  $("#side").onclick = ({ target }) => {
    if (narrow.matches && target.closest("a")) open(false);
  };
  $("#side").onkeydown = ({ key }) => {
    if (narrow.matches && key === "Escape") (open(false), $("#menu").focus());
  };
  settle();

  const { model } = setup;
  fill(
    $("#model"),
    h("b", model ? `Model: ${model.name}` : "No model"),
    h("span.quiet", model?.host ?? "Quoting passages only"),
  );
  Object.assign($("#model"), { hidden: false, onclick: () => explainModel(setup) });
  $("#find").oninput = draw;
  addEventListener("hashchange", draw);
  watch();
}

async function watch() {
  for (;;) {
    if (!document.hidden) await refreshThreads();
    await sleep(3000);
  }
}

/** Also how the page learns that the server has gone, or that a terminal has changed a thread. */
export async function refreshThreads() {
  try {
    const fresh = await get("threads");
    $("#alerts").textContent = "";
    if (entries.length && JSON.stringify(fresh) === JSON.stringify(entries)) return;
    entries = fresh;
    draw();
    dispatchEvent(new CustomEvent("threads", { detail: entries }));
  } catch (error) {
    if ($("#alerts").textContent !== error.message) $("#alerts").textContent = error.message;
  }
}

function draw() {
  const words = $("#find").value.toLowerCase().split(/\s+/);
  const found = entries.filter(({ question }) =>
    words.every((word) => question.toLowerCase().includes(word)),
  );
  const focused = $("#threads a:focus")?.hash;
  const none = entries.length
    ? "No thread has those words."
    : "Your questions and tables will be listed here.";
  $("#find").hidden = !entries.length;
  fill(
    $("#threads"),
    found.length ? h("ul", found.slice(0, LISTED).map(item)) : h("p.quiet", none),
    found.length > LISTED && h("p.quiet", "Search to find older threads."),
  );
  [...$("#threads").querySelectorAll("a")].find((link) => link.hash === focused)?.focus();
}

function item({ thread: id, question: title, status, updated }) {
  const when = new Date(updated * 1000);
  const form =
    when.toDateString() === new Date().toDateString() ? { timeStyle: "short" } : { dateStyle: "medium" };
  const current = location.hash.split("/")[2] === id && "page";
  return h(
    "li",
    h(
      "a",
      { href: `#/thread/${encodeURIComponent(id)}`, "aria-current": current },
      h("span.title", { dir: "auto" }, title),
      h(
        "span.quiet",
        when.toLocaleString(undefined, form),
        STATUS[status] && h(`span.state.${status}`, STATUS[status]),
      ),
    ),
  );
}

export function explainModel({ model, dotenv }) {
  dialog(
    model ? "The model" : "Set a model",
    h(
      "p",
      model
        ? `Your questions, and passages of the documents, go to ${model.name} at ${model.host}.`
        : "With no model, Chapterverse quotes the closest passages word for word. A model writes answers and checks them.",
    ),
    h(
      "p",
      `To ${model ? "change it" : "set one"}, write its settings in this file, and start Chapterverse again:`,
    ),
    h("pre", dotenv),
    h("p", "For OpenAI, one line is enough:"),
    h("pre", "OPENAI_API_KEY=your key"),
    h("p", "For another provider, or a model on this machine, name its address and the model too:"),
    h("pre", "OPENAI_BASE_URL=http://localhost:11434/v1\nCHAPTERVERSE_MODEL=qwen3:14b"),
  );
}
