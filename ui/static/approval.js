// Deciding on a plan, a table, a questionnaire or an action.

import { columnEditor } from "./columns.js";
import { attempt, button, field, figure, fill, h, icon, iconButton, problemLine } from "./dom.js";
import { drafts, kept } from "./server.js";

const TRIAL_ROWS = 3;
const WORDS = {
  question: [
    "Here is the plan",
    "Reword, add or remove steps before it runs.",
    "Run my plan",
    "Or say what to plan differently",
  ],
  table: [
    "Here are the columns",
    "Every document is asked each of these questions.",
    "Run with my columns",
    "Or say what to change in the columns",
  ],
  questionnaire: [
    "Ready to answer the questionnaire",
    "Check that it was read as you meant.",
    "",
    "Say how to answer, such as “As Alder Ltd, in one sentence”",
  ],
  action: [
    "May it take this action?",
    "Nothing happens until you approve.",
    "Run with my changes",
    "Or say what to do instead",
  ],
};

/** `decide` sends a decision, and rejects with the reason if the server refuses it. */
export function approvalCard(thread, decide) {
  const { approval } = thread;
  const kind = approval.kind === "action" ? "action" : thread.kind;
  const [title, lead, runEdited, askFeedback] = WORDS[kind];
  const [key, feedbackKey] = [`edit ${approval.id}`, `feedback ${approval.id}`];
  const problem = fill(problemLine(), thread.problem);
  const send = (decision) =>
    attempt(card, problem, async () => {
      await decide(decision());
      [key, feedbackKey].forEach(drafts.drop);
    });
  const onchange = () => {
    const isEdited = Boolean(editor?.isEdited());
    run.textContent = isEdited ? runEdited : kind === "action" ? "Take this action" : "Approve and run";
    trial.hidden = isEdited || !(approval.rows > TRIAL_ROWS);
  };
  const editor = {
    question: () => planEditor(key, approval.todos, onchange),
    table: () => columnEditor(key, approval.columns, { onchange }),
    action: () => argumentEditor(approval, onchange),
  }[kind]?.();
  const run = button(".primary", "", () =>
    send(() => (editor?.isEdited() ? { edit: editor.value() } : { type: "approve" })),
  );
  const trial = button("", kind === "table" ? "Try three rows" : "Try three questions", () =>
    send(() => ({ type: "try" })),
  );
  const feedback = kept(feedbackKey, h("input", { required: true, dir: "auto" }));
  const onsubmit = (event) => (
    event.preventDefault(),
    send(() => ({ type: "feedback", feedback: feedback.value }))
  );
  const asking =
    !thread.quoting &&
    h("form.row.feedback", { onsubmit }, field(askFeedback, feedback), h("button", "Send"));
  const notes = [approval.warning, ...approval.notes].filter(Boolean).map((note) => h("p.note", note));
  const decision = h(
    "div.row.decide",
    run,
    trial,
    button(".plain", "Reject", () => send(() => ({ type: "reject" }))),
  );
  const changes = kind === "table" ? "Change the columns" : "Say how to answer";
  // After a trial, its rows must be in view below.
  const card = h(
    "section.card.approval",
    { "aria-label": "Approval" },
    thread.has_view
      ? [
          h("h2", "The rows so far are below. Run the rest?"),
          facts(approval),
          (editor || asking) &&
            h("details", { open: editor?.isEdited() }, h("summary", changes), editor, asking),
          problem,
          decision,
        ]
      : [
          h("h2", title),
          h("p.quiet", approval.waiting > 1 ? `${lead} ${approval.waiting} actions are waiting.` : lead),
          editor,
          notes,
          facts(approval),
          problem,
          decision,
          asking,
        ],
  );
  onchange();
  return card;
}

function facts({ facts, spent: { tokens, money } }) {
  const lines = facts.map(([line, items]) => [
    h("p", line),
    items.length > 0 &&
      h(
        "ul",
        items.map((item) => h("li", item)),
      ),
  ]);
  const cost = money === null ? "" : `, at a cost of ${money.toFixed(money < 1 ? 4 : 2)}`;
  return (
    lines.length > 0 &&
    h("div.facts", lines, tokens > 0 && h("p.quiet", `Used so far: ${figure(tokens)} tokens${cost}.`))
  );
}

function planEditor(key, before, onchange) {
  const todos = drafts.get(key) ?? structuredClone(before);
  const list = h("ol.steps");
  const changed = () => (drafts.set(key, todos), onchange());
  const value = () => todos.filter(({ content }) => content.trim());

  function step(todo, at) {
    const after = todo.depends_on.map((id) => todos.findIndex((one) => one.id === id) + 1).filter(Boolean);
    const oninput = ({ target }) => ((todo.content = target.value.replace(/\s+/g, " ")), changed());
    return h(
      "li",
      h(
        "div.grow",
        h("textarea", { value: todo.content, rows: 1, dir: "auto", "aria-label": `Step ${at + 1}`, oninput }),
        after.length > 0 && h("div.quiet", `After step ${after.join(" and ")}`),
      ),
      iconButton(
        "remove",
        `Remove step ${at + 1}`,
        () => (todos.splice(at, 1), draw(), changed(), add.focus()),
      ),
    );
  }

  const draw = () => fill(list, todos.map(step));
  const add = button(".plain", [icon("add"), "Add a step"], () => {
    todos.push({ id: "", content: "", depends_on: [] });
    draw().lastChild.querySelector("textarea").focus();
  });
  return Object.assign(h("div", draw(), add), {
    value,
    isEdited: () => JSON.stringify(value()) !== JSON.stringify(before),
  });
}

function argumentEditor({ tool, args }, oninput) {
  const boxes = Object.entries(args).map(([name, { text, json }]) => ({
    name,
    text,
    json,
    box: h("textarea", { value: text, rows: 1, oninput }),
  }));
  const read = ({ name, json, box }) => {
    try {
      return json ? JSON.parse(box.value) : box.value;
    } catch {
      throw new Error(`“${name}” must keep its form, which is JSON.`);
    }
  };
  return Object.assign(
    h(
      "div.arguments",
      h("p", "It would use ", h("b", tool), boxes.length ? " with:" : "."),
      boxes.map(({ name, box }) => field(name, box)),
    ),
    {
      value: () => Object.fromEntries(boxes.map((one) => [one.name, read(one)])),
      isEdited: () => boxes.some(({ text, box }) => box.value !== text),
    },
  );
}
