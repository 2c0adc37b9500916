// The explorer as a Jupyter widget. widget.py is its other half.
import { Corpus } from "./corpus.js";
import { element } from "./dom.js";
import { mountExplorer } from "./explorer.js";
import { Store } from "./store.js";

function isNotebookDark() {
  const { jpThemeLight, vscodeThemeKind } = document.body.dataset;
  return jpThemeLight === "false" || vscodeThemeKind === "vscode-dark";
}

function render({ model, el }) {
  const store = new Store(new Corpus(model.get("_data")));
  // JupyterLab would take keys such as the arrows for itself.
  const root = element("div", { "data-lm-suppress-shortcuts": "true", class: "wgc-widget mathjax_ignore tex2jax_ignore" });
  // It would also select cells on Shift and a press, and the next Shift-Enter would run this one again.
  root.addEventListener("mousedown", (event) => event.shiftKey && event.stopPropagation());
  el.append(root);
  mountExplorer(root, store, isNotebookDark);

  const differ = (a, b) => JSON.stringify(a) !== JSON.stringify(b);
  let isInStep = false; // while true, a change is the echo of one on the other side
  const once = (work) => () => {
    if (isInStep) return;
    isInStep = true;
    try {
      work();
    } finally {
      isInStep = false;
    }
  };
  const receive = once(() => {
    if (differ(model.get("_edits"), store.edits)) store.setEdits(model.get("_edits"));
    if (differ(model.get("_rows"), store.selection)) store.showPages("Selected in Python", model.get("_rows"));
  });
  receive();
  model.on("change:_rows", receive);
  model.on("change:_edits", receive);
  store.watch(["selection"], once(() => {
    model.set("_edits", store.edits);
    model.set("_rows", store.selection);
    model.save_changes();
  }));

  const themes = new MutationObserver(() => store.tell("theme"));
  themes.observe(document.body, { attributeFilter: ["data-jp-theme-light", "data-vscode-theme-kind"] });
  return () => themes.disconnect();
}

export default { render };
