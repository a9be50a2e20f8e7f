
// A grid's cells, order and filters. Without a script it is a plain table, with each cell's citation.
const data = JSON.parse(byId("data").textContent);
const grid = byId("grid");
const scroller = byId("scroller");
const headers = grid ? [...grid.tHead.rows[0].cells] : [];
const keys = headers.length - data.columns.length; // the columns that name a row
const collator = new Intl.Collator(undefined, { numeric: true });
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const rows = [...(grid?.tBodies[0].rows ?? [])].map((element, at) => rowFrom(element, data.rows[at]));
const rowOf = new Map(rows.map((row) => [row.element, row]));
// An address has names and no numbers, so it outlasts a new order or a new document.
const keyOf = (row, at) => ["cell", row.name, data.columns[at].name].map(encodeURIComponent).join("/");
const shownRows = () => sorted.filter((row) => !row.element.hidden);
const soon = (then) => requestAnimationFrame(() => requestAnimationFrame(then)); // Rows in sight have heights by then.
let sorted = rows;
let chosen;
let settle = bringIntoView;

function rowFrom(element, { name, options, cells }) {
  const names = [...element.cells].slice(0, keys).map(({ textContent: text }) => {
    return { order: [text.replace("★ ", ""), 0], values: [text], marks: [] };
  });
  return { element, name, options, cells: [...names, ...cells] };
}

// A row's name shows the evidence of its first cell.
function choose(cell, at = 0) {
  chosen?.removeAttribute("aria-selected");
  chosen?.removeAttribute("tabindex");
  chosen = cell;
  const [row, column] = [rowOf.get(cell?.parentElement), Math.max(cell?.cellIndex, keys)];
  byId("chosen").innerHTML = row?.cells[column].evidence ?? ""; // The templates escaped it.
  cell?.setAttribute("aria-selected", true);
  cell?.setAttribute("tabindex", 0);
  grid.dispatchEvent(new CustomEvent("chosen", { detail: row && { row, column } }));
  present(row ? keyOf(row, column - keys) : "", byId("chosen").firstElementChild, at);
}

function go(cell, at) {
  choose(cell, at);
  setAddress();
  bringIntoView();
}

// The fixed header and first column must not cover the cell.
function bringIntoView() {
  scroller.style.scrollPaddingTop = `${grid.tHead.offsetHeight}px`;
  scroller.style.scrollPaddingLeft = `${headers[0].offsetWidth}px`;
  chosen?.focus({ preventScroll: true });
  chosen?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function cellFor(key) {
  for (const row of rows) {
    const at = data.columns.findIndex((_, at) => keyOf(row, at) === key);
    if (at >= 0) return row.element.cells[keys + at];
  }
}

function filter() {
  const holds = (cell, text) => (cell.folded ??= folded(cell.values.join("\n"))).includes(text);
  const tests = headers.flatMap((header, column) => {
    const field = header.querySelector("select, input");
    const text = folded(field.value);
    if (!field.value) return [];
    if (field.matches("select")) return (row) => row.cells[column].values.includes(field.value);
    return (row) => holds(row.cells[column], text);
  });
  const text = folded(byId("search").value.trim());
  if (text) tests.push((row) => row.cells.some((cell) => holds(cell, text)));
  const wanted = { "": [], any: data.doubts }[byId("doubt").value] ?? [byId("doubt").value];
  const doubted = (cell) => cell.marks.some((mark) => wanted.includes(mark));
  if (wanted.length) tests.push((row) => row.cells.some(doubted));
  for (const row of rows) row.element.hidden = !tests.every((test) => test(row));
  const shown = shownRows();
  const count = data.shown.replace("{count}", shown.length).replace("{total}", rows.length);
  byId("shown").textContent = tests.length ? count : "";
  const [first] = shown;
  if (wanted.length) choose(first?.element.cells[first.cells.findIndex(doubted)]);
  else if (!chosen || chosen.parentElement.hidden) choose(first?.element.cells[chosen?.cellIndex ?? keys]);
}

// Up, down, and back to the first order. Cells without a value come last either way.
function sort(header) {
  const order = { null: "ascending", ascending: "descending" }[header.ariaSort];
  for (const other of headers) other.ariaSort = other === header ? (order ?? null) : null;
  const sign = order === "ascending" ? 1 : -1;
  const compare = (one, other) => {
    const [a, b] = [one, other].map((row) => row.cells[header.cellIndex].order);
    return a && b ? sign * (collator.compare(a[0], b[0]) || a[1] - b[1]) : !a - !b;
  };
  sorted = order ? [...rows].sort(compare) : rows;
  grid.tBodies[0].replaceChildren(...sorted.map((row) => row.element));
}

function move(event) {
  const shown = shownRows().map((row) => row.element);
  const [down, across] = [shown.indexOf(chosen.parentElement), chosen.cellIndex];
  const far = event.ctrlKey || event.metaKey;
  const target = {
    ArrowUp: [down - 1, across],
    ArrowDown: [down + 1, across],
    ArrowLeft: [down, across - 1],
    ArrowRight: [down, across + 1],
    PageUp: [down - 10, across],
    PageDown: [down + 10, across],
    Home: [far ? 0 : down, 0],
    End: [far ? Infinity : down, Infinity],
  }[event.key];
  if (!target || event.altKey) return;
  event.preventDefault();
  const within = (at, count) => Math.max(0, Math.min(at, count - 1));
  go(shown[within(target[0], shown.length)].cells[within(target[1], headers.length)]);
}

if (grid) {
  body.classList.add("interactive");
  filter();
  start({
    go(key, at) {
      const cell = cellFor(key);
      if (!cell) return false;
      cell.parentElement.hidden = false;
      body.classList.add("sheet-open");
      go(cell, at);
      soon(() => settle());
      return true;
    },
    back: bringIntoView,
  });
  document.addEventListener("input", ({ target }) => {
    if (pane.contains(target)) return;
    filter();
    if (chosen && location.hash) setAddress();
  });
  grid.addEventListener("click", (event) => {
    const cell = event.target.closest("tbody :is(td, th)");
    if (event.target.matches("button")) sort(event.target.parentElement);
    if (!cell || !getSelection().isCollapsed) return; // selecting text is not choosing
    body.classList.add("sheet-open");
    go(cell);
  });
  body.addEventListener("keydown", (event) => {
    const atTop = event.target === body && event.key.startsWith("Arrow") && scrollY === 0;
    const onButton = event.target.closest(".bar, #actions") && /Arrow(Up|Down)/.test(event.key);
    if (event.key === "Enter" && event.target === chosen) {
      event.preventDefault();
      body.classList.add("sheet-open");
      go(chosen, current.at);
      const next = pane.querySelector("#actions:not([hidden]) :enabled, .chosen > .shown[tabindex]");
      (next ?? pane).focus({ preventScroll: true });
    } else if (chosen && (event.target === chosen || atTop || onButton)) move(event);
  });
}
