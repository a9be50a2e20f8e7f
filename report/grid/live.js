
// A grid in the local page. Its buttons tell that page what was asked for, and it answers with what changed.
const FIELDS = {
  number: { type: "number", step: "any", placeholder: "1250.5" },
  money: { pattern: "[^0-9]{0,6}[0-9][0-9,.]*[^0-9]*", placeholder: "USD 1250.50" },
  date: { pattern: "[0-9]{4}(-[0-9]{2}){0,2}", placeholder: "2025-03-31" }, // A picker cannot say "2025-03".
  list: { placeholder: "a; b" },
};
const make = (tag, more) => Object.assign(document.createElement(tag), more);
const FILTERS = ".tools :is(input, select), #grid :is(input, select)";
const filters = [...document.querySelectorAll(FILTERS)];
const memory = `chapterverse ${data.thread} ${data.columns.map((column) => column.name)}`;
const AFTER = { accept: ["accepted"], correct: ["corrected"], undo: [], again: ["unread"] };
const stored = new Map(); // how each cell with an unsaved mark looked before it
let unsaved = [];
let target; // the chosen cell, with its row and column

const lastUnsaved = () => unsaved.findLast(({ element }) => element === target?.element);

function offer(row, at) {
  target = row && { row, at, element: row.element.cells[at], column: data.columns[at - keys] };
  byId("actions").hidden = typeof row?.cells[at].typed !== "string";
  for (const form of pane.querySelectorAll("form")) form.hidden = true;
  enable();
}

function enable() {
  const marks = AFTER[lastUnsaved()?.action] ?? target?.row.cells[target.at].marks ?? [];
  const has = (...wanted) => wanted.some((mark) => marks.includes(mark));
  const buttons = byId("actions").children;
  buttons.accept.disabled = has("accepted", "corrected", "unread");
  buttons.undo.disabled = !has("accepted", "corrected");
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
  const { row, at, column, element } = target;
  const mark = { id: Math.random(), action, value, element };
  unsaved.push(mark);
  showUnsaved(mark);
  offer(row, at);
  chosen.focus({ preventScroll: true });
  setAddress();
  tell({ chapterverse: action, id: mark.id, row: row.name, column: column.name, value, note });
}

// Storing a large table takes a moment, and nobody should wait for it.
function showUnsaved({ action, value, element }) {
  if (!stored.has(element)) stored.set(element, element.cloneNode(true));
  const { yes, no, silent } = byId("correct").dataset;
  const shown = action === "correct" ? (new Map(Object.entries({ yes, no, "": silent })).get(value) ?? value) : element.firstChild;
  element.replaceChildren(shown ?? "", " ", make("span", { className: "person", textContent: `${data.unsaved[action]}…` }));
  element.classList.replace(element.classList[0], "is-waiting");
  element.ariaBusy = true;
}

// The element itself stays, since it may have the focus.
function redraw(element, { className, childNodes, dataset }) {
  Object.assign(element, { className, ariaBusy: null }).replaceChildren(...childNodes);
  Object.assign(element.dataset, dataset);
}

function settled({ ids, page }) {
  for (const [element, before] of stored) redraw(element, before);
  stored.clear();
  if (page) takeIn(make("template", { innerHTML: page }).content); // The templates escaped it.
  unsaved = unsaved.filter(({ id }) => !ids.includes(id));
  unsaved.forEach(showUnsaved);
  enable();
}

// Rows keep their places and stay in sight, so that nothing moves under the pointer.
function takeIn(page) {
  const evidence = () => target?.row.cells[target.at].evidence;
  const [before, named] = [evidence(), new Map(rows.map((row) => [row.name, row]))];
  JSON.parse(page.getElementById("data").textContent).rows.forEach((given, at) => {
    const [row, fresh] = [named.get(given.name), page.getElementById("grid").tBodies[0].rows[at]];
    row.cells = rowFrom(fresh, given).cells;
    row.element.className = fresh.className;
    [...fresh.cells].forEach((cell, column) => redraw(row.element.cells[column], cell));
  });
  if (evidence() !== before) {
    byId("chosen").innerHTML = evidence();
    present(current.key, byId("chosen").firstElementChild);
  }
  for (const old of document.querySelectorAll(".screen > header > h1 ~ *, .screen > p, #about")) old.remove();
  document.querySelector(".screen > header").append(...page.querySelectorAll(".screen > header > h1 ~ *"));
  document.querySelector(".screen").append(...page.querySelectorAll(".screen > p"));
  document.querySelector(".screen").after(...page.querySelectorAll("#about"));
  page.querySelectorAll(FILTERS).forEach(({ options }, place) => {
    const [field, was] = [filters[place], valueOf(filters[place])];
    if (!options || !field.options) return;
    field.replaceChildren(...options);
    restore(field, was);
  });
}

const valueOf = (field) => [field.value, field.selectedOptions?.[0]?.text];

function restore(field, [value, text] = [""]) {
  field.value = value;
  // The last cell of that kind has just been dealt with.
  if (field.value !== value) field.add(new Option((text ?? value).replace(/\d[\d,\u202f]*/, field.id ? "0" : "$&"), value, false, true));
}

function ask(form) {
  form.reset();
  const old = form.elements.value;
  const kind = target.row.options.length ? { options: target.row.options } : target.column;
  const typed = lastUnsaved()?.action === "correct" ? lastUnsaved().value : target.row.cells[target.at].typed;
  old?.replaceWith(Object.assign(fieldFor(kind, typed), { name: "value" }));
  [byId("actions").hidden, form.hidden] = [true, false];
  form.elements[0].focus();
}

// Rows out of sight have only a guessed height, so a place is a row and its distance from the top.
const depth = (row) => row.element.getBoundingClientRect().top - scroller.getBoundingClientRect().top;

function remember() {
  const top = [target?.row, ...shownRows()].find((row) => row && depth(row) >= 0 && depth(row) < scroller.clientHeight);
  const by = headers.findIndex((header) => header.ariaSort);
  const state = {
    filters: filters.map(valueOf),
    order: [by, headers[by]?.ariaSort],
    key: current.key,
    place: [top?.name, top && depth(top), scroller.scrollLeft],
  };
  sessionStorage.setItem(memory, JSON.stringify(state));
}

function recall({ filters: values, order: [by, order], key, place: [name, distance, left] }) {
  const named = cellFor(location.hash.slice(1).split(",")[0]);
  const at = current.at;
  filters.forEach((field, place) => restore(field, values[place]));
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
  addEventListener("message", ({ source, origin, data: told }) => {
    if (source === parent && origin === location.origin && told?.chapterverse === "settled") settled(told);
  });
  choose(chosen, current.at);
  const known = sessionStorage.getItem(memory);
  if (known) recall(JSON.parse(known));
  addEventListener("pagehide", () => scroller.offsetParent && remember());
}
