// Renaming, merging and moving.
import { UNPLACED } from "./corpus.js";
import { button, element } from "./dom.js";
import { counted } from "./numbers.js";

function apply(store, edit) {
  store.edit(edit);
  store.tell("opened");
}

/** A field and a button. `editFor` returns the edit for a name, or the reason that there is none. */
function nameForm(store, verb, label, field, editFor) {
  const input = element("input", { type: "text", dir: "auto", required: true, autocomplete: "off", ...field });
  const problem = element("p", { class: "wgc-problem", role: "alert" });
  const submit = (event) => {
    event.preventDefault();
    // Python never keeps a URL's password, and a name must be the same on both sides.
    const name = input.value.trim().replace(/(?<=:\/\/)[^\s/?#]*@/g, "");
    const edit = name ? editFor(name) : "Type a name.";
    if (typeof edit === "string") problem.textContent = edit;
    else apply(store, edit);
  };
  // JupyterLab keeps Enter from submitting a form.
  input.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && submit(event));
  return element("form", { onsubmit: submit }, element("label", {}, label, input), element("button", {}, verb), problem);
}

let listCount = 0;

export function editForms(store, rows) {
  const { partition } = store;
  const names = (store.page < 0 ? store.chosenClusters : []).map(({ name }) => name);
  const unlessTaken = (name, edit) => {
    const other = partition.known(name);
    return other && !names.includes(other) ? `“${other}” is taken. Choose another name, or merge the two.` : edit;
  };
  const list = element("datalist", { id: `wgc-names-${Date.now()}-${listCount++}` });
  for (const value of new Set([...partition.inUse.map(({ name }) => name), UNPLACED])) list.append(element("option", { value }));
  const move = nameForm(
    store, "Move", `Move ${counted(rows.length, "page")} to`, { list: list.id, placeholder: "a cluster, or a new name" },
    (name) => ({ kind: "move", rows, name: partition.known(name) ?? name }),
  );
  const aside = { kind: "move", rows, name: UNPLACED };
  const setAside = button(`Set ${counted(rows.length, "page")} aside`, () => apply(store, aside), { title: `Move to ${UNPLACED}` });
  const forms = [move, list, partition.isChangedBy(aside) && element("p", {}, setAside)];
  if (names.length === 1 && names[0] !== UNPLACED) {
    const edit = (name) => unlessTaken(name, { kind: "rename", cluster: names[0], name });
    forms.unshift(nameForm(store, "Rename", "New name", { value: names[0] }, edit));
  } else if (names.length > 1 && !names.includes(UNPLACED)) {
    const edit = (name) => unlessTaken(name, { kind: "merge", clusters: names, name });
    forms.unshift(nameForm(store, "Merge", `Merge ${counted(names.length, "cluster")} as`, { value: names[0] }, edit));
  }
  return element("div", { class: "wgc-forms" }, forms);
}
