// A run as it happens: its stage, its steps, and a table's rows as they are finished.

import { button, figure, fill, h, progressBar } from "./dom.js";

const STEP = {
  pending: "To do",
  in_progress: "Working",
  completed: "Done",
  failed: "Failed",
  dropped: "Dropped",
};

/** Call its `update` with each state of the run. Parts that have not changed stay, with their scroll position. */
export function progressCard(stop) {
  const [stage, used, bar, notices, details] = [
    h("h2", { role: "status" }),
    h("span.quiet.grow"),
    h("div"),
    h("div"),
    h("div"),
  ];
  const rows = h("div.rows", { tabindex: 0, role: "group", "aria-label": "Rows" });
  const halt = button("", "Stop", stop);
  const card = h(
    "section.card.progress",
    { "aria-label": "Progress" },
    h("div.row", stage, used, halt),
    bar,
    notices,
    details,
    rows,
  );
  const drawn = new Map();
  const draw = (part, data, render) => {
    if (drawn.get(part) !== JSON.stringify(data)) fill(part, render(data));
    drawn.set(part, JSON.stringify(data));
  };

  function update(run) {
    const { done, total } = run.progress;
    const said = run.cell ? `Asking again: ${run.cell}` : run.progress.stage;
    draw(stage, run.stopping ? "Stopping, once the calls under way are back" : said, String);
    used.textContent = [
      total && !run.cell && `${figure(done)} of ${figure(total)}`,
      run.tokens && `${figure(run.tokens)} tokens`,
    ]
      .filter(Boolean)
      .join(" · ");
    Object.assign(halt, { hidden: !run.can_stop, disabled: run.stopping });
    draw(bar, run.cell ? { stage: said } : run.progress, progressBar);
    draw(notices, run.notices, (all) => all.map((notice) => h("p.note", notice)));
    draw(details, run.todos, (todos) => todos.length > 0 && h("ul.todos", todos.map(step)));
    rows.hidden = !run.rows || Boolean(run.cell);
    if (!rows.hidden) draw(rows, run.rows, table);
  }

  return Object.assign(card, { update });
}

const step = ({ text, status, activity }) =>
  h(
    `li.${status}`,
    h("span.mark", { role: "img", "aria-label": STEP[status] }),
    h("div", { dir: "auto" }, text, status === "in_progress" && activity && h("div.quiet", activity)),
  );

function table({ head, body, first, total }) {
  const cell = (text) =>
    text === null
      ? h("td", h("span.blank", { role: "img", "aria-label": "To do" }))
      : h("td", { dir: "auto" }, text);
  return h(
    "table",
    body.length < total &&
      h("caption.quiet", `Rows ${figure(first)} to ${figure(first + body.length - 1)} of ${figure(total)}`),
    h(
      "thead",
      h(
        "tr",
        head.map((name) => h("th", { scope: "col" }, name)),
      ),
    ),
    h(
      "tbody",
      body.map(([name, ...cells]) => h("tr", h("th", { scope: "row", dir: "auto" }, name), cells.map(cell))),
    ),
  );
}
