// Handing over a questionnaire or a report.

import { attempt, field, fill, h, icon, problemLine } from "./dom.js";
import { drafts, post, upload } from "./server.js";

/** A place to drop or choose a file. Its `value()` is the upload, which the server keeps. */
export function filePicker(key, { label, kinds, accept, limit, onchange }) {
  let chosen = drafts.get(key);
  const [shown, problem] = [h("span"), problemLine()];
  const draw = () =>
    fill(
      shown,
      icon(chosen ? "file" : "upload"),
      h("b", { dir: "auto" }, chosen?.name ?? label),
      h("span.quiet", chosen ? "Choose another file" : `or drop it here. ${kinds}, up to ${limit / 1e6} MB.`),
    );
  // The input covers the whole zone, so the browser handles clicks, keys and drops.
  const input = h("input", {
    type: "file",
    accept,
    "aria-label": label,
    title: " ",
    onchange: () =>
      input.files.length &&
      attempt(picker.closest("form"), problem, async () => {
        const [file] = input.files;
        input.value = "";
        drafts.set(key, (chosen = await upload(file, limit)));
        draw();
        await onchange?.();
      }),
  });
  const picker = h("div", h("div.drop", input, draw()), problem);
  const value = () => {
    if (!chosen) throw new Error(`${label} first.`);
    return chosen;
  };
  return Object.assign(picker, { value });
}

/** A file picker that also shows how the questionnaire is read, with fields to say otherwise. */
export function questionnairePicker(key, limit) {
  const outcome = h("div", { role: "status" });
  const sheet = h("select", { name: "sheet" });
  const fields = [
    sheet,
    ...["question_column", "answer_column"].map((name) => h("input", { name, placeholder: "Automatic" })),
  ];
  const sheetField = field("Sheet", sheet);
  const where = h(
    "details",
    { hidden: true, oninput: () => read() }, // On leaving a field, the answer would move the button mid-click.
    h("summary", "Choose the sheet and columns"),
    h("div.fields", sheetField, field("Question column", fields[1]), field("Answer column", fields[2])),
    h("p.quiet", "Give a column by its letter or its heading."),
  );
  const picker = filePicker(key, {
    label: "Choose a questionnaire",
    kinds: "Excel (.xlsx) or CSV",
    accept: ".xlsx,.xlsm,.csv,.tsv,.txt",
    limit,
    onchange: () => (fields.forEach((one) => (one.value = "")), read()),
  });
  const value = () => ({
    ...picker.value(),
    ...Object.fromEntries(fields.map((one) => [one.name, one.value || null])),
  });

  let latest;

  async function read(given = value()) {
    latest = given;
    const {
      sheets = [],
      problem,
      ambiguous,
      found,
      notices,
    } = await post("form", given).catch((error) => ({ problem: error.message }));
    if (given !== latest) return;
    drafts.set(key, given);
    fill(
      sheet,
      h("option", { value: "" }, "Automatic"),
      sheets.map((name) => h("option", { value: name }, name)),
    );
    for (const one of fields)
      if (one !== document.activeElement || one === sheet) one.value = given[one.name] ?? "";
    sheetField.hidden = sheets.length < 2;
    where.hidden = Boolean(problem && !ambiguous && !where.open);
    where.open ||= Boolean(ambiguous);
    fill(
      outcome,
      problem
        ? h(ambiguous ? "p.note" : "p.problem", problem)
        : [h("p", found), notices.map((one) => h("p.note", one))],
    );
  }

  if (drafts.get(key)) read(drafts.get(key));
  return Object.assign(h("div", picker, outcome, where), { value });
}
