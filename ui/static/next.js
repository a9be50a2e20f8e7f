// What can be done next with a thread that is not running: go on, follow up, or delete it.

import { $, attempt, button, dialog, figure, h, problemLine, sendOnEnter } from "./dom.js";
import { drafts, kept, request } from "./server.js";
import { refreshThreads } from "./sidebar.js";

const OUTSIDE =
  "Its folder is not among those that Chapterverse was started with, so it cannot go on, and its files are not opened.";

/** What happened to a thread that has no finished result, and the button that goes on from there. */
export function wayOn(
  { id, status, kind, stopped, problem, error, budget = {}, outside, model_failed },
  resume,
) {
  const limits = [
    budget.max_tokens && `${figure(budget.max_tokens)} tokens`,
    budget.max_calls && `${figure(budget.max_calls)} model calls`,
  ].filter(Boolean);
  const again = button(
    ".primary",
    limits.length
      ? "Raise the budget and go on"
      : status === "failed" || kind === "check"
        ? "Try again"
        : "Go on",
    resume,
  );
  const back = h("a.button", { href: drafts.get(`from ${id}`)?.hash || "#/new/ask" }, "Back");
  const keeps =
    kind === "check"
      ? ""
      : limits.length
        ? `Going on allows ${limits.join(" and ")} in all.`
        : "What was finished is kept.";
  const [said, more, way] =
    (outside && ["This thread can only be read.", OUTSIDE]) ||
    {
      lost: [error?.message, "", back],
      refused: ["It could not start.", "", back],
      running: ["It is running in another window or terminal.", "The result will appear here."],
      rejected: ["You rejected the plan.", "Nothing more was run."],
      interrupted: ["It was interrupted before it finished.", keeps, again],
      partial: [stopped ?? "It stopped before it finished.", keeps, again],
      failed: [stopped ?? "It failed.", keeps, again],
    }[status] ||
    [];
  return (
    (said || problem) &&
    h(
      "section.card.row.stopped",
      { "aria-label": "Status" },
      h("p.grow", said && h("b", said), " ", [problem, more].filter(Boolean).join(" ")),
      model_failed && !outside && button("", "Model settings", () => $("#model").click()),
      way,
    )
  );
}

export function followUp({ id, kind, had_table }, ask) {
  const key = `follow ${id}`;
  const box = kept(
    key,
    h("textarea", {
      "aria-label": "Ask a follow-up",
      placeholder: "Ask a follow-up",
      rows: 1,
      required: true,
      dir: "auto",
      onkeydown: sendOnEnter,
    }),
  );
  const onsubmit = (event) => {
    event.preventDefault();
    ask({ question: box.value }, key);
  };
  return h(
    "form.row.follow",
    { onsubmit },
    box,
    h("button.primary", "Ask"),
    kind === "table" && !had_table && h("a.button", { href: `#/new/table/${id}` }, "Add columns"),
    had_table && button("", "Back to the table", () => ask({ columns: [] })),
  );
}

export function confirmDeletion(id) {
  const problem = problemLine();
  const remove = () =>
    attempt(box, problem, async () => {
      await request(`threads/${id}`, { method: "DELETE" });
      location.hash = "#/new/ask";
      refreshThreads();
    });
  const box = dialog(
    "Delete this thread?",
    h(
      "p",
      "Its answers, your corrections and any file that you uploaded for it are deleted for good. The documents are not touched.",
    ),
    problem,
    h(
      "div.row.end",
      button("", "Keep it", () => box.close()),
      button(".danger", "Delete", remove),
    ),
  );
}
