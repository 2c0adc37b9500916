// The explorer as a page of its own.
import { aboutPanel } from "./about.js";
import { Corpus } from "./corpus.js";
import { button, element } from "./dom.js";
import { mountExplorer } from "./explorer.js";
import { dendrogramFigure, purityFigure } from "./figures.js";
import { findingsPanel } from "./findings.js";
import { Store } from "./store.js";

/** Keep the state in the browser's history, so that Back and Reload come back to it. */
function keepInHistory(store, version) {
  const saved = history.state;
  if (saved?.version === version) {
    store.setEdits(saved.edits);
    store.setColor(saved.colorBy);
    store.query = saved.query;
    if (saved.region) store.chooseRegion(saved.region.name, saved.region.rows);
    else store.chooseTopics(saved.chosenKeys);
  }
  store.watch(["matches", "color"], () => {
    const { edits, colorBy, query, region, chosenKeys } = store;
    history.replaceState({ version, edits, colorBy, query, region, chosenKeys }, "");
  });
}

function startReport(root, corpus) {
  const store = new Store(corpus);
  const [prefersDark, printed] = [matchMedia("(prefers-color-scheme: dark)"), matchMedia("print")];
  let [isSwitched, isPrinting] = [false, false];
  const tables = mountExplorer(root, store, () => !isPrinting && prefersDark.matches !== isSwitched);
  keepInHistory(store, root.dataset.version);

  const theme = button("Light or dark", () => {
    isSwitched = !isSwitched;
    store.tell("theme");
  });
  prefersDark.addEventListener("change", () => store.tell("theme"));
  const setPrinting = (wanted) => {
    if (wanted === isPrinting) return;
    isPrinting = wanted;
    for (const table of tables) table.setPrinting(wanted);
    store.tell("theme");
    store.tell("printing");
  };
  addEventListener("beforeprint", () => setPrinting(true));
  addEventListener("afterprint", () => setPrinting(false));
  printed.addEventListener("change", () => setPrinting(printed.matches));

  root.classList.add("wgc-report");
  if (corpus.audit && corpus.size) root.prepend(findingsPanel(store));
  root.prepend(element("header", { class: "wgc-bar" }, element("h1", { dir: "auto" }, document.title), element("div", { class: "wgc-tools" }, theme)));
  root.append(
    element("div", { class: "wgc-figures" }, corpus.dendrogram && dendrogramFigure(corpus.dendrogram), corpus.purity && purityFigure(corpus.purity)),
    aboutPanel(corpus.about),
  );
}

startReport(document.getElementById("explorer"), new Corpus(document.getElementById("data").textContent));
