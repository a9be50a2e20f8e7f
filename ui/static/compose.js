// Starting a thread: a question, a table, a questionnaire, or a report to check.

import { columnEditor } from "./columns.js";
import { $, attempt, button, fill, h, icon, problemLine, sendOnEnter } from "./dom.js";
import { filePicker, questionnairePicker } from "./files.js";
import { folderCard } from "./folder.js";
import { drafts, kept, post } from "./server.js";
import { explainModel, makeRoom } from "./sidebar.js";

// Each `build` gives the form's own fields, and the request that they make.
const KINDS = {
  ask: {
    tab: "Ask",
    title: "Ask your documents",
    lead: "Every claim in the answer names its source, and is checked against it.",
    send: "Ask",
    build(key) {
      const box = kept(
        key,
        h("textarea.large", {
          "aria-label": "Your question",
          placeholder: "What would you like to know?",
          rows: 3,
          dir: "auto",
          onkeydown: sendOnEnter,
        }),
      );
      return [box, () => ({ question: box.value })];
    },
  },
  table: {
    tab: "Make a table",
    title: "Ask every document the same questions",
    lead: "You get a row for each document and a column for each question, with a source for every cell.",
    send: "Prepare the table",
    build(key, limit) {
      const editor = columnEditor(key, [{}, {}], { uploadLimit: limit });
      return [editor, () => ({ columns: editor.value() })];
    },
  },
  questionnaire: {
    tab: "Fill a questionnaire",
    title: "Fill in a questionnaire",
    lead: "The answers go into a copy of your file. What the documents do not say is left for you.",
    send: "Prepare the answers",
    build(key, limit) {
      const picker = questionnairePicker(key, limit);
      return [picker, () => ({ form: picker.value() })];
    },
  },
  check: {
    tab: "Check a report",
    title: "Check a report against its sources",
    lead: "Each citation is followed into the documents, to see whether they say what the report says.",
    send: "Check the report",
    path: "checks",
    build(key, limit) {
      const picker = filePicker(key, {
        label: "Choose a report",
        kinds: "Word, PDF, Markdown, HTML or text",
        limit,
      });
      const uncited = h("input", { type: "checkbox" });
      const box = h("label.row", uncited, "Also search for the sentences that cite nothing");
      return [[picker, box], () => ({ ...picker.value(), uncited: uncited.checked })];
    },
  },
};
const MORE_COLUMNS = {
  ...KINDS.table,
  title: "Add columns to the table",
  lead: "Only new columns, and documents that are new or changed, are read. With no column, the table is brought up to date.",
};

export function showCompose(setup, wanted, follows, signal) {
  const name = Object.hasOwn(KINDS, wanted) ? wanted : "ask";
  const kind = follows ? MORE_COLUMNS : KINDS[name];
  document.title = "Chapterverse";
  makeRoom(false);
  if (!setup.roots.length) return fill($("#screen"), withoutFolders());
  const key = follows ? `columns ${follows}` : name;
  const folder = !follows && folderCard(setup.roots, signal);
  const [fields, request] = kind.build(key, setup.upload_bytes);
  const problem = problemLine();
  const form = h(
    "form.card",
    {
      onsubmit: (event) => {
        event.preventDefault();
        attempt(form, problem, async () => {
          const id = await post(kind.path ?? "threads", {
            ...request(),
            follows,
            folder: folder ? folder.path() : "",
          });
          drafts.set(`from ${id}`, { key, hash: location.hash }); // The draft stays until the thread is stored.
          if (!signal.aborted) location.hash = `#/thread/${id}`;
        });
      },
    },
    fields,
    problem,
    h(
      "div.row.end",
      h("p.quiet.grow", promise(setup, name)),
      follows && h("a.button", { href: `#/thread/${follows}` }, "Cancel"),
      h("button.primary", kind.send),
    ),
  );
  const tabs = Object.entries(KINDS).map(([each, { tab }]) =>
    h("a", { href: `#/new/${each}`, "aria-current": each === name && "page" }, icon(each), tab),
  );
  fill(
    $("#screen"),
    h(
      "div.sheet",
      !follows && h("nav.tabs", { "aria-label": "What to do" }, tabs),
      h("h1", kind.title),
      h("p.lead", kind.lead),
      folder,
      form,
    ),
  );
  form.querySelector("textarea.large")?.focus();
}

function promise(setup, name) {
  const { model } = setup;
  if (!model) {
    const without =
      name === "check" ? "only the rules are checked" : "you get the closest passages, word for word";
    return [`No model is set, so ${without}. `, button(".link", "Set a model", () => explainModel(setup))];
  }
  const next = { ask: "You approve a plan first. ", check: "" }[name] ?? "You see an estimate first. ";
  return `${next}Passages go to ${model.name} at ${model.host}.`;
}

const withoutFolders = () =>
  h(
    "div.sheet",
    h("h1", "No folder has been allowed yet"),
    h(
      "p.lead",
      "Chapterverse reads only the folders that it is started with. You can still read earlier threads.",
    ),
    h(
      "div.card",
      h("p", "To ask about your documents, start it again with their folder:"),
      h("pre", "chapterverse ui --docs FOLDER"),
    ),
  );
