// What is selected and what was edited. Every part of the explorer shows this one state.
import { Partition } from "./partition.js";
import { searchFor } from "./search.js";
import { allTopics, topicTree } from "./topics.js";

export class Store {
  constructor(corpus) {
    this.corpus = corpus;
    this.listeners = [];
    this.query = "";
    this.chosenKeys = []; // of topics
    this.region = null; // or else { name, rows }, such as a lasso's
    this.ticked = new Set(); // among the pages that match
    this.page = -1; // the one whose details are open
    this.colorBy = -1; // a column's place, or -1 for the cluster
    this.setEdits([]);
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

  get isFiltered() {
    return Boolean(this.query.trim() || this.chosenKeys.length || this.region);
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
    this.refilter("edits");
  }

  /** Make an edit, and show the cluster that comes of it. */
  edit(edit) {
    this.setEdits([...this.edits, edit]);
    this.query = "";
    this.chooseTopics([String(this.partition.named(edit.name).number)]);
  }

  search(query) {
    this.query = query;
    this.refilter();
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
    this.query = "";
    this.chooseTopics([]);
  }

  openPage(row) {
    Object.assign(this, { page: row, ticked: new Set(row < 0 ? [] : [row]) });
    this.tell("selection");
  }

  tick(row, isTicked) {
    this.ticked[isTicked ? "add" : "delete"](row);
    this.page = -1;
    this.tell("selection");
  }

  setColor(place) {
    this.colorBy = place;
    this.tell("color");
  }

  refilter(...alsoChanged) {
    const { corpus } = this;
    const parts = this.region ? [this.region] : this.chosenTopics;
    this.isMatch = new Uint8Array(corpus.size).fill(parts.length ? 0 : 1);
    for (const part of parts) for (const row of part.rows) this.isMatch[row] = 1;
    if (this.query.trim()) {
      const isFound = searchFor(this.query, corpus, this.partition);
      this.isMatch = this.isMatch.map((isMatch, row) => isMatch && isFound(row));
    }
    this.matches = corpus.rows.filter((row) => this.isMatch[row]);
    Object.assign(this, { page: -1, ticked: new Set() });
    this.tell("matches", "selection", ...alsoChanged);
  }
}
