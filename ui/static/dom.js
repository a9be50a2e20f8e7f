// Building the page. Text only ever becomes text nodes, never markup.

export const $ = (selector) => document.querySelector(selector);

/** `h("p.note", {title}, ...children)`. A key that starts with "on" is a listener. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const given = children[0]?.constructor === Object ? children.shift() : {};
  fill(element, children);
  for (const [key, value] of Object.entries(given)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "value") element.value = value ?? "";
    else if (value === true) element.setAttribute(key, "");
    else if (value || value === 0) element.setAttribute(key, value);
  }
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

const ICONS = {
  menu: "M4 6h16M4 12h16M4 18h16",
  folder: "M3 7a2 2 0 0 1 2-2h4l2 2h8a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
  file: "M7 3h7l5 5v11a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM14 3v5h5",
  upload: "M12 16V4M7 9l5-5 5 5M5 20h14",
  download: "M12 4v12M7 11l5 5 5-5M5 20h14",
  remove: "M6 6l12 12M18 6L6 18",
  add: "M12 5v14M5 12h14",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  ask: "M5 5h14a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2h-8l-4 4v-4H5a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2z",
  table: "M4 5h16v14H4zM4 10h16M4 14.5h16M10 5v14",
  questionnaire: "M4 6l1.5 1.5L8 5M4 12l1.5 1.5L8 11M12 6h8M12 12h8M12 18h8M5 18h2",
  check: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l5 5M8 11l2 2 4-4",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  path.setAttribute("d", ICONS[name]);
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.append(path);
  return svg;
}

export const button = (kind, label, onclick) => h(`button${kind}`, { type: "button", onclick }, label);

export const iconButton = (name, label, onclick) =>
  h("button.plain", { type: "button", "aria-label": label, title: label, onclick }, icon(name));

export const field = (label, control, hint) =>
  h("label.field", h("span", label, hint && h("span.quiet", ` ${hint}`)), control);

export const figure = (number) => number.toLocaleString("en");

export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

export const problemLine = () => h("p.problem", { role: "alert" });

export function progressBar({ stage, done, total }) {
  const bar = h("progress", { "aria-label": stage });
  return total ? Object.assign(bar, { max: total, value: done }) : bar;
}

/** Runs `work` with the holder's buttons out of use, and writes what goes wrong into `line`. */
export async function attempt(holder, line, work) {
  if (holder.ariaBusy === "true") return;
  holder.ariaBusy = "true";
  line.textContent = "";
  try {
    await work();
  } catch (error) {
    line.textContent = error.message;
    line.scrollIntoView({ block: "nearest" });
  } finally {
    holder.ariaBusy = null;
  }
}

export function dialog(title, ...content) {
  const close = iconButton("remove", "Close", () => box.close());
  const box = h(
    "dialog",
    { "aria-label": title, onclose: () => box.remove() },
    h("header", h("h2", title), close),
    content,
  );
  document.body.append(box);
  box.showModal();
  return box;
}

/** Enter sends, as in a chat; Shift+Enter starts a new line. */
export function sendOnEnter(event) {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.target.form.requestSubmit();
}
