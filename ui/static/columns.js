// A table's columns as fields, for defining a table and for editing one at its approval.

import { attempt, button, field, fill, h, icon, iconButton, problemLine } from "./dom.js";
import { drafts, post, upload } from "./server.js";

const TYPES = {
  "": "Automatic",
  text: "Text",
  yes_no: "Yes or no",
  number: "Number",
  money: "Money",
  date: "Date",
  choice: "One of…",
  list: "A list",
};
const EXAMPLES = [
  ["Renews", "Does the contract renew automatically?"],
  ["Notice days", "How many days of notice are needed?"],
];

const asFields = ({ name = "", question = "", type, options = [] }) => ({
  name,
  question,
  type: type ?? "",
  options: options.join(" | "),
});
const isFilled = ({ name, question }) => name.trim() || question.trim();

/** The editor's `value()` is the columns as the server takes them. With `uploadLimit` it can import a file. */
export function columnEditor(key, given, { onchange, uploadLimit }) {
  const before = given.map(asFields);
  let columns = drafts.get(key) ?? structuredClone(before);
  const [list, problem] = [h("ol.columns"), problemLine()];
  const changed = () => (drafts.set(key, columns), onchange?.());

  function row(column, at) {
    const bound = (tag, name, more, ...children) =>
      h(
        tag,
        {
          value: column[name],
          oninput: ({ target }) => {
            column[name] = target.value;
            options.hidden = !hasOptions(column);
            changed();
          },
          ...more,
        },
        children,
      );
    const [name, question] = EXAMPLES[at] ?? [];
    const options = field(
      "Options",
      bound("input", "options", { placeholder: "Courts | Arbitration" }),
      "separated by |",
    );
    options.hidden = !hasOptions(column);
    return h(
      "li",
      field("Name", bound("input", "name", { placeholder: name, dir: "auto" })),
      field("Question", bound("textarea", "question", { placeholder: question, rows: 1, dir: "auto" })),
      field(
        "Answer",
        bound(
          "select",
          "type",
          {},
          Object.entries(TYPES).map(([value, label]) => h("option", { value }, label)),
        ),
      ),
      iconButton(
        "remove",
        `Remove column ${at + 1}`,
        () => (columns.splice(at, 1), draw(), changed(), add.focus()),
      ),
      options,
    );
  }

  const draw = () => fill(list, columns.map(row));
  const add = button(".plain", [icon("add"), "Add a column"], () => {
    columns.push(asFields({}));
    draw().lastChild.querySelector("input").focus();
  });
  const picker = h("input", {
    type: "file",
    hidden: true,
    accept: ".csv,.json,.txt,.md",
    onchange: () =>
      attempt(editor, problem, async () => {
        const [file] = picker.files;
        picker.value = "";
        columns = [
          ...columns.filter(isFilled),
          ...(await post("columns", await upload(file, uploadLimit))).map(asFields),
        ];
        draw();
        changed();
      }),
  });
  const imports = uploadLimit && [
    button(".plain", [icon("upload"), "Import from a file"], () => picker.click()),
    picker,
  ];
  const editor = h("div", draw(), h("div.row", add, imports), problem);
  return Object.assign(editor, {
    value: () =>
      columns.filter(isFilled).map((one) => ({ ...one, options: hasOptions(one) ? one.options : "" })),
    isEdited: () => JSON.stringify(columns.filter(isFilled)) !== JSON.stringify(before),
  });
}

const hasOptions = ({ type, options }) => type === "choice" || (type === "list" && options !== "");
