
// A grid in the local page. Its buttons only tell that page what was asked for; it then reloads this one.
const FIELDS = {
  number: { type: "number", step: "any", placeholder: "1250.5" },
  money: { pattern: "[^0-9]{0,6}[0-9][0-9,.]*[^0-9]*", placeholder: "USD 1250.50" },
  date: { pattern: "[0-9]{4}(-[0-9]{2}){0,2}", placeholder: "2025-03-31" }, // A picker cannot say "2025-03".
  list: { placeholder: "a; b" },
};
const make = (tag, more) => Object.assign(document.createElement(tag), more);
const filters = [...document.querySelectorAll(".tools :is(input, select), #grid :is(input, select)")];
const memory = `chapterverse ${data.thread} ${data.columns.map((column) => column.name)}`;
let target; // the chosen cell, with its row and column

function offer(row, at) {
  target = row && { row, cell: row.cells[at], column: data.columns[at - keys] };
  const has = (...marks) => marks.some((mark) => target?.cell.marks.includes(mark));
  const buttons = byId("actions").children;
  byId("actions").hidden = typeof target?.cell.typed !== "string";
  buttons.accept.disabled = has("accepted", "corrected", "unread");
  buttons.undo.disabled = !has("accepted", "corrected");
  for (const form of pane.querySelectorAll("form")) form.hidden = true;
}

function fieldFor({ type, options }, value) {
  const { yes, no, silent } = byId("correct").dataset;
  const choices = type === "yes_no" ? [[yes, "yes"], [no, "no"]] : options.map((option) => [option, option]);
  if (!choices.length) {
    return make(FIELDS[type] ? "input" : "textarea", { ...FIELDS[type], title: FIELDS[type]?.placeholder ?? "", value });
  }
  const field = make("select", { multiple: type === "list" });
  const picked = field.multiple ? value.split("; ") : [value];
  if (!field.multiple) choices.unshift([silent, ""]);
  field.append(...choices.map(([text, option]) => new Option(text, option, false, picked.includes(option))));
  return field;
}

function act(action, value = "", note = "") {
  remember();
  setAddress();
  tell({ chapterverse: action, row: target.row.name, column: target.column.name, value, note });
}

function ask(form) {
  form.reset();
  const old = form.elements.value;
  const kind = target.row.options.length ? { options: target.row.options } : target.column;
  old?.replaceWith(Object.assign(fieldFor(kind, target.cell.typed), { name: "value" }));
  [byId("actions").hidden, form.hidden] = [true, false];
  form.elements[0].focus();
}

// Rows out of sight have only a guessed height, so a place is a row and its distance from the top.
const depth = (row) => row.element.getBoundingClientRect().top - scroller.getBoundingClientRect().top;

function remember() {
  const top = [target?.row, ...shownRows()].find((row) => row && depth(row) >= 0 && depth(row) < scroller.clientHeight);
  const by = headers.findIndex((header) => header.ariaSort);
  const state = {
    filters: filters.map((field) => [field.value, field.selectedOptions?.[0]?.text]),
    order: [by, headers[by]?.ariaSort],
    key: current.key,
    place: [top?.name, top && depth(top), scroller.scrollLeft],
  };
  sessionStorage.setItem(memory, JSON.stringify(state));
}

function recall({ filters: values, order: [by, order], key, place: [name, distance, left] }) {
  const named = cellFor(location.hash.slice(1).split(",")[0]);
  const at = current.at;
  filters.forEach((field, place) => {
    const [value, text] = values[place] ?? [""];
    field.value = value;
    // The last cell of that kind has just been dealt with.
    if (field.value !== value) field.add(new Option(text.replace(/\d+/, field.id ? "0" : "$&"), value, false, true));
  });
  while (order && headers[by].ariaSort !== order) sort(headers[by]);
  filter();
  if (named) {
    named.parentElement.hidden = false; // It may no longer be a doubt, but the next one is a key away.
    choose(named, at);
  }
  const top = rows.find((row) => row.name === name && !row.element.hidden);
  if (!top || (named && key !== current.key)) return;
  if (named) chosen.focus({ preventScroll: true });
  settle = () => scroller.scrollTo(left, scroller.scrollTop + depth(top) - distance);
  settle();
  soon(() => (settle(), (settle = bringIntoView)));
}

if (grid) {
  grid.addEventListener("chosen", ({ detail }) => offer(detail?.row, detail?.column));
  byId("actions").addEventListener("click", ({ target: { name } }) => {
    if (name) ["correct", "again"].includes(name) ? ask(byId(name)) : act(name);
  });
  for (const form of pane.querySelectorAll("form")) {
    const close = () => {
      [byId("actions").hidden, form.hidden] = [false, true];
      byId("actions").children[form.id].focus();
    };
    form.addEventListener("reset", close);
    form.addEventListener("keydown", (event) => event.key === "Escape" && (event.preventDefault(), close()));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const given = new FormData(form);
      act(form.id, given.getAll("value").join("; ").trim(), given.get("note").trim());
    });
  }
  choose(chosen, current.at);
  const known = sessionStorage.getItem(memory);
  if (known) recall(JSON.parse(known));
  addEventListener("pagehide", () => scroller.offsetParent && remember());
}
