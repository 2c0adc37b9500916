// What is selected and what was edited. Every part of the explorer shows this one state.
import { Partition } from "./partition.js";
import { searchFor } from "./search.js";
import { allTopics, topicTree, wholeClusters } from "./topics.js";

export class Store {
  constructor(corpus) {
    this.corpus = corpus;
    this.listeners = [];
    this.query = "";
    this.chosenKeys = []; // of topics
    this.region = null; // or else { name, rows }, such as a lasso's
    this.span = null; // or else the first and the last of the periods that are wanted
    this.ticked = new Set(); // they outlast a new search, and so need not match it
    this.page = -1; // the one whose details are open
    this.colorBy = -1; // a column's place, or -1 for the cluster
    this.showsShares = false; // over time, in place of pages
    this.sorts = {}; // each table's { id, sign }
    this.isShown = corpus.columns.map((column) => column.isShown);
    this.setEdits([]);
  }

  /** All that is set, but for the edits. */
  get view() {
    const { query, chosenKeys, region, span, ticked, page, colorBy, showsShares, sorts, isShown } = this;
    return { query, chosenKeys, region, span, ticked: [...ticked], page, colorBy, showsShares, sorts, isShown };
  }

  restore({ ticked, page, ...view }) {
    Object.assign(this, view, { chosenKeys: view.chosenKeys.filter((key) => this.topicOf.has(key)) });
    this.refilter(["color", "tables"], ticked);
    this.openPage(page);
  }

  /** Call a listener now, and after each change of one of these kinds. */
  watch(kinds, listener) {
    this.listeners.push({ kinds, listener });
    listener();
  }

  tell(...changed) {
    for (const { kinds, listener } of this.listeners) {
      if (kinds.some((kind) => changed.includes(kind))) listener();
    }
  }

  get chosenTopics() {
    return this.chosenKeys.map((key) => this.topicOf.get(key));
  }

  /** The clusters that the selection consists of, or none if it has only a part of one. */
  get chosenClusters() {
    return this.ticked.size || this.query.trim() || this.span ? [] : wholeClusters(this.chosenTopics);
  }

  get isFiltered() {
    return Boolean(this.query.trim() || this.chosenKeys.length || this.region || this.span);
  }

  /** The ticked pages or, with none, those that a topic, a region or the search leaves. */
  get selection() {
    if (this.ticked.size) return [...this.ticked].sort((a, b) => a - b);
    return this.isFiltered ? this.matches : [];
  }

  setEdits(edits) {
    this.edits = edits;
    this.partition = new Partition(this.corpus, edits);
    this.topics = topicTree(this.corpus, this.partition);
    this.topicOf = new Map(allTopics(this.topics).map((topic) => [topic.key, topic]));
    this.chosenKeys = this.chosenKeys.filter((key) => this.topicOf.has(key));
    this.refilter(["edits"]);
  }

  /** Make an edit, unless it changes nothing, and show the cluster that comes of it. A search stays, to go on with. */
  edit(edit) {
    if (this.partition.isChangedBy(edit)) this.setEdits([...this.edits, edit]);
    if (this.query.trim()) this.refilter();
    else this.showTopic(String(this.partition.named(edit.name).number));
  }

  /** Select all of a topic, and nothing else. */
  showTopic(key) {
    Object.assign(this, { query: "", span: null });
    this.chooseTopics([key]);
  }

  /** Select all of some pages, and no others. */
  showPages(name, rows) {
    Object.assign(this, { query: "", span: null });
    this.chooseRegion(name, rows);
  }

  chooseSpan(span) {
    this.span = span;
    this.refilter();
  }

  /** Narrow what is chosen to one cluster's pages in one period. If it is just that already, let the period go. */
  chooseSegment(number, period) {
    const [before, { region }] = [this.matches.length, this];
    const wasChosen = String(this.span) === String([period, period]);
    const { key, name, cluster } = this.topicOf.get(String(number));
    this.span = [period, period];
    if (region) {
      const rows = region.rows.filter((row) => this.partition.of(row) === cluster);
      this.chooseRegion(rows.length < region.rows.length ? `${region.name} · ${name}` : region.name, rows);
    } else {
      const parts = this.chosenKeys.filter((chosen) => chosen.startsWith(`${key}.`));
      const isWhole = allTopics(this.chosenTopics).some((topic) => topic.key === key);
      this.chooseTopics(parts.length && !isWhole ? parts : [key]);
    }
    if (wasChosen && this.matches.length === before) this.chooseSpan(null);
  }

  search(query) {
    this.query = query;
    this.refilter([], this.ticked);
  }

  chooseTopics(keys) {
    Object.assign(this, { chosenKeys: keys.filter((key) => this.topicOf.has(key)), region: null });
    this.refilter();
  }

  chooseRegion(name, rows) {
    Object.assign(this, { chosenKeys: [], region: rows.length ? { name, rows } : null });
    this.refilter();
  }

  clear() {
    this.showPages("", []);
  }

  /** Read a page, or none for -1. That changes no selection. */
  openPage(row) {
    this.page = row;
    this.tell("selection");
  }

  /** Do the same, and bring the reader to its details. */
  readPage(row) {
    this.openPage(row);
    this.tell("opened");
  }

  tick(row, isTicked) {
    this.ticked[isTicked ? "add" : "delete"](row);
    this.page = -1;
    this.tell("selection");
  }

  setSort(table, sort) {
    this.sorts = { ...this.sorts, [table]: sort };
    this.tell("tables");
  }

  showColumn(place, isShown) {
    this.isShown = this.isShown.with(place, isShown);
    this.tell("tables");
  }

  showShares(isWanted) {
    this.showsShares = isWanted;
    this.tell("shares");
  }

  setColor(place) {
    this.colorBy = place;
    this.tell("color");
  }

  refilter(alsoChanged = [], ticked = []) {
    const { corpus } = this;
    const parts = this.region ? [this.region] : this.chosenTopics;
    this.isMatch = new Uint8Array(corpus.size).fill(parts.length ? 0 : 1);
    for (const part of parts) for (const row of part.rows) this.isMatch[row] = 1;
    if (this.query.trim()) {
      const isFound = searchFor(this.query, corpus, this.partition);
      this.isMatch = this.isMatch.map((isMatch, row) => isMatch && isFound(row));
    }
    this.matchesAtAnyTime = this.matches = corpus.rows.filter((row) => this.isMatch[row]);
    if (this.span) {
      const isInSpan = (period) => this.span[0] <= period && period <= this.span[1];
      this.isMatch = this.isMatch.map((isMatch, row) => isMatch && corpus.periodsOf(row).some(isInSpan));
      this.matches = this.matches.filter((row) => this.isMatch[row]);
    }
    Object.assign(this, { page: -1, ticked: new Set(ticked) });
    this.tell("matches", "selection", ...alsoChanged);
  }
}
