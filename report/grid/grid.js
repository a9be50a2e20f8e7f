// Without this script the page is a plain table, with each cell's citation under its value.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const grid = byId("grid");
const headers = grid ? [...grid.tHead.rows[0].cells] : [];
const collator = new Intl.Collator(undefined, { numeric: true });
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const rows = [...(grid?.tBodies[0].rows ?? [])].map((element, at) => {
  const { note, cells } = data.rows[at];
  const keys = [...element.cells].slice(0, headers.length - cells.length).map((key) => {
    const text = key.textContent;
    return { order: [text.replace("★ ", ""), 0], values: [text], marks: [], claims: [] };
  });
  return { element, note, keys: keys.length, cells: [...keys, ...cells] };
});
const rowOf = new Map(rows.map((row) => [row.element, row]));
let sorted = rows;
let chosen;

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className, dir: "auto" });
  element.append(...children); // Strings become text, never markup.
  return element;
}

function verdicts(list) {
  const pairs = list.flatMap(([kind, name, meaning]) => [make("dt", `mark ${kind}`, name), make("dd", "", meaning)]);
  return make("dl", "verdict", ...pairs);
}

function source({ place, heading, warning, header, pieces }) {
  const caption = make("figcaption", "", make("code", "", place), make("span", "quiet", heading));
  if (warning) caption.append(make("p", "stale", warning));
  const quote = pieces.map((text, at) => (at % 2 ? make("mark", "", text) : text));
  return make("figure", "", caption, make("div", "quote", header && make("div", "quiet", header), ...quote));
}

function evidence(row, column) {
  const cell = row.cells[column];
  const names = row.cells.slice(0, row.keys).map((key) => key.values[0]);
  const parts = [make("p", "quiet", names.join(" · "))];
  if (row.note && !cell.marks.includes("unread")) parts.push(make("p", "stale", row.note));
  if (column < row.keys) return parts;
  if (row.keys === 1) parts.push(make("p", "quiet", headers[column].title));
  if (!cell.claims.length) parts.push(verdicts(cell.marks.map((mark) => [mark, ...data.meanings[mark]])));
  for (const claim of cell.claims) {
    parts.push(make("h3", "", claim.text), verdicts(claim.verdicts), ...claim.sources.map(source));
  }
  return parts;
}

function choose(cell) {
  chosen?.removeAttribute("aria-selected");
  chosen?.removeAttribute("tabindex");
  chosen = cell;
  byId("chosen").replaceChildren(...(cell ? evidence(rowOf.get(cell.parentElement), cell.cellIndex) : []));
  if (!cell) return;
  cell.setAttribute("aria-selected", true);
  cell.tabIndex = 0;
  // The words that back the claim must be in sight, however much text comes before them.
  const pane = byId("evidence");
  pane.scrollTop = 0;
  const depth = pane.querySelector("mark")?.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  if (depth > pane.clientHeight * 0.8) pane.scrollTop = depth - pane.clientHeight * 0.4;
}

function go(cell) {
  choose(cell);
  // The fixed header and first column must not cover it.
  const style = byId("scroller").style;
  style.scrollPaddingTop = `${grid.tHead.offsetHeight}px`;
  style.scrollPaddingLeft = `${headers[0].offsetWidth}px`;
  cell.focus({ preventScroll: true });
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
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
  const shown = sorted.filter((row) => !row.element.hidden);
  const count = data.shown.replace("{count}", shown.length).replace("{total}", rows.length);
  byId("shown").textContent = tests.length ? count : "";
  const [first] = shown;
  if (wanted.length) choose(first?.element.cells[first.cells.findIndex(doubted)]);
  else if (!chosen || chosen.parentElement.hidden) choose(first?.element.cells[chosen?.cellIndex ?? first.keys]);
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
  const shown = sorted.map((row) => row.element).filter((element) => !element.hidden);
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

function dismiss() {
  document.body.classList.remove("sheet-open");
  if (chosen) go(chosen);
}

if (grid) {
  document.body.classList.add("interactive");
  filter();
  document.addEventListener("input", filter);
  byId("close").addEventListener("click", dismiss);
  grid.addEventListener("click", (event) => {
    const cell = event.target.closest("tbody :is(td, th)");
    if (event.target.matches("button")) sort(event.target.parentElement);
    if (!cell || !getSelection().isCollapsed) return; // selecting text is not choosing
    document.body.classList.add("sheet-open");
    go(cell);
  });
  document.addEventListener("keydown", (event) => {
    const atTop = event.target === document.body && event.key.startsWith("Arrow") && scrollY === 0;
    if (event.key === "Escape" && !event.target.matches("input")) dismiss();
    else if (event.key === "Enter" && event.target === chosen) {
      document.body.classList.add("sheet-open");
      byId("evidence").focus({ preventScroll: true });
    } else if (chosen && (event.target === chosen || atTop)) move(event);
  });
}
