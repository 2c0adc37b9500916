// The explorer as a page of its own.
import { aboutPanel } from "./about.js";
import { Corpus } from "./corpus.js";
import { button, element } from "./dom.js";
import { mountExplorer } from "./explorer.js";
import { dendrogramFigure, purityFigure, topicFigure } from "./figures.js";
import { findingsPanel } from "./findings.js";
import { hostsPanel } from "./hosts.js";
import { keepWork } from "./keeping.js";
import { Store } from "./store.js";

function startReport(root, corpus) {
  const store = new Store(corpus);
  const [prefersDark, printed] = [matchMedia("(prefers-color-scheme: dark)"), matchMedia("print")];
  let [isSwitched, isPrinting] = [false, false];
  const tables = mountExplorer(root, store, () => !isPrinting && prefersDark.matches !== isSwitched);
  const { status, notice } = keepWork(store, root.dataset.version);

  const theme = button("Light or dark", () => {
    isSwitched = !isSwitched;
    store.tell("theme");
  });
  prefersDark.addEventListener("change", () => store.tell("theme"));
  const setPrinting = (wanted) => {
    if (wanted === isPrinting) return;
    isPrinting = wanted;
    root.classList.toggle("wgc-printing", wanted);
    for (const folded of root.querySelectorAll(":is(.wgc-findings, .wgc-hosts) details")) folded.open = wanted;
    // An audit is sent for its findings, which the tables of all pages and clusters would bury.
    const hidesTables = wanted && Boolean(corpus.audit) && !store.isFiltered;
    for (const table of tables) {
      table.element.hidden = hidesTables;
      table.setPrinting(wanted && !hidesTables);
    }
    store.tell("theme");
    store.tell("printing");
  };
  addEventListener("beforeprint", () => setPrinting(true));
  addEventListener("afterprint", () => setPrinting(false));
  printed.addEventListener("change", () => setPrinting(printed.matches));

  root.classList.add("wgc-report");
  if (corpus.byHost) root.prepend(hostsPanel(store));
  if (corpus.audit && corpus.size) root.prepend(findingsPanel(store));
  if (notice) root.prepend(notice);
  root.prepend(element("header", { class: "wgc-bar" }, element("h1", { dir: "auto" }, document.title), status, element("div", { class: "wgc-tools" }, theme)));
  root.append(
    element("div", { class: "wgc-figures" }, corpus.dendrogram ? dendrogramFigure(corpus.dendrogram) : topicFigure(store), corpus.purity && purityFigure(corpus.purity)),
    aboutPanel(corpus.about),
  );
}

startReport(document.getElementById("explorer"), new Corpus(document.getElementById("data").textContent));
