// The evidence pane and the address, for every report. The page's own script follows, and calls `start`.
const byId = (id) => document.getElementById(id);
const body = document.body;
const pane = byId("evidence");
const phone = matchMedia("(max-width: 56rem)");
const current = { key: "", article: null, at: 0 };
let held = false; // A browser refuses an address that changes as fast as a key repeats.
const tell = (message) => body.matches(".live") && parent.postMessage(message, location.origin);
const modified = (event) => event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;

// A table that is wider than its place is stacked. What still scrolls must be within the keyboard's reach.
function fit(within) {
  for (const table of within.querySelectorAll(".text table, table.grid")) {
    const names = [...table.querySelectorAll("th")].map((name) => name.textContent);
    for (const cell of table.querySelectorAll("td")) cell.dataset.name = names[cell.cellIndex] ?? "";
    table.classList.remove("stacked");
    const { paddingLeft, paddingRight } = getComputedStyle(table.parentElement);
    const room = table.parentElement.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
    table.classList.toggle("stacked", table.offsetWidth > room + 1);
  }
  for (const box of within.querySelectorAll(".chosen > :is(.about, .shown), .snippet pre")) {
    if (box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
}

// Show one citation of an article, with the words that back the claim in sight.
function present(key = current.key, article = current.article, wanted = current.at) {
  const figures = [...(article?.querySelectorAll("figure") ?? [])];
  const at = (wanted + figures.length) % figures.length || 0;
  Object.assign(current, { key, article, at });
  for (const old of pane.querySelectorAll(".chosen")) old.classList.remove("chosen");
  for (const part of [article, figures[at]]) part?.classList.add("chosen");
  byId("pager").hidden = figures.length < 2;
  byId("which").textContent = byId("which").dataset.text.replace("{count}", at + 1).replace("{total}", figures.length);
  byId("raw").hidden = !figures[at]?.querySelector(".text, img");
  fit(pane);
  const box = figures[at]?.querySelector(".shown");
  if (!box) return;
  box.scrollTo(0, 0);
  const marks = [...box.querySelectorAll("img, mark")].filter((mark) => mark.offsetParent);
  if (!marks.length || marks[0].matches("img")) return; // A picture is cut to its words.
  const [frame, first, last] = [box, marks[0], marks.at(-1)].map((one) => one.getBoundingClientRect());
  const header = marks[0].closest("table:not(.stacked)")?.tHead?.offsetHeight ?? 0; // It stays at the top.
  if (last.bottom > frame.bottom - 8) {
    box.scrollTop = first.top - frame.top - Math.max(header + 4, (frame.height - last.bottom + first.top) / 2);
  }
}

// On a phone, opening the sheet is a step in the history, so that Back closes it.
function setAddress() {
  if (held) return;
  const hash = `#${current.key}${current.at ? `,${current.at + 1}` : ""}`;
  if (phone.matches && body.matches(".sheet-open") && !history.state?.sheet) {
    history.replaceState(null, "", location.href.split("#")[0]);
    history.pushState({ sheet: true }, "", hash);
  } else history.replaceState(history.state, "", hash);
  tell({ chapterverse: "chosen", hash });
}

function turn(step) {
  present(current.key, current.article, current.at + step);
  setAddress();
}

// `go(key, at)` chooses what an address names, and says whether there is such a thing. `back()` focuses it.
function start({ go, back }) {
  const follow = () => {
    const [key, place] = location.hash.slice(1).split(",");
    if (key && go(key, Math.max(place - 1, 0) || 0)) return;
    const wasOpen = body.matches(".sheet-open");
    body.classList.remove("sheet-open");
    if (!wasOpen) return;
    tell({ chapterverse: "chosen", hash: location.hash });
    if (!key) back();
  };
  const dismiss = () => {
    if (history.state?.sheet) return history.back();
    body.classList.remove("sheet-open");
    back();
  };
  history.scrollRestoration = location.hash ? "manual" : "auto";
  follow();
  addEventListener("hashchange", follow);
  addEventListener("keydown", (event) => (held = event.repeat && /^(Arrow|Page)/.test(event.key)), true);
  for (const type of ["keyup", "blur"]) addEventListener(type, () => held && ((held = false), setAddress()));
  let width = innerWidth; // A phone's height changes as one scrolls.
  addEventListener("resize", () => {
    if (width === innerWidth) return;
    width = innerWidth;
    fit(body);
    present();
  });
  byId("close").addEventListener("click", dismiss);
  byId("previous").addEventListener("click", () => turn(-1));
  byId("next").addEventListener("click", () => turn(1));
  byId("raw").addEventListener("click", () => {
    byId("raw").ariaPressed = body.classList.toggle("raw");
    present();
  });
  pane.addEventListener("click", ({ target }) => target.matches("img") && target.classList.toggle("zoomed"));
  const lost = (picture) => {
    picture.parentElement.before(byId("no-picture").content.cloneNode(true));
    picture.remove();
  };
  pane.addEventListener("error", ({ target }) => target.isConnected && lost(target), true);
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.target.closest("input, select, textarea, pre, .scroll") || modified(event)) return;
    if (event.key === "Escape") dismiss();
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && !byId("pager").hidden) turn(step);
  });
}

byId("earlier")?.addEventListener("toggle", () => fit(byId("earlier")));
