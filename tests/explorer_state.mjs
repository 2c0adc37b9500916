// The explorer's state, apart from any page. test_explorer_state.py runs this on a report's data.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { Corpus, UNDATED } from "../webgraph_cluster/_report/explorer/script/corpus.js";
import { leadingPages, linkedPages, linksByCluster } from "../webgraph_cluster/_report/explorer/script/link_counts.js";
import { formatted } from "../webgraph_cluster/_report/explorer/script/numbers.js";
import { sortedBy } from "../webgraph_cluster/_report/explorer/script/sorting.js";
import { Store } from "../webgraph_cluster/_report/explorer/script/store.js";

const opened = (name = "whole") => new Store(new Corpus(readFileSync(`${process.env.EXPLORER_DATA}/${name}.json`, "utf8")));
const names = (store) => store.partition.inUse.map(({ name }) => name);
const rowsOf = (store, name) => store.partition.named(name).rows;

test("reading a page changes no selection", () => {
  const store = opened();
  store.chooseRegion("lasso", [1, 2, 3]);
  store.openPage(2);
  assert.deepEqual(store.selection, [1, 2, 3]);
  store.tick(3, true);
  store.openPage(1);
  assert.deepEqual(store.selection, [3]);
});

test("a topic, a search and a span of time narrow one another", () => {
  const store = opened();
  store.search("2019");
  assert.equal(store.selection.length, 12);
  store.chooseTopics(["0"]);
  assert.deepEqual(store.selection, [0, 3, 6, 9]);
  store.search("");
  store.chooseSpan([1, 2]);
  assert.deepEqual(store.selection, [1, 2, 4, 5, 7, 8, 10, 11]);
  store.clear();
  assert.deepEqual([store.selection, store.matches.length], [[], 36]);
});

test("a segment narrows what is chosen, and a second click lets its period go", () => {
  const store = opened();
  store.chooseSpan([0, 0]);
  store.chooseSegment(0, 0);
  assert.deepEqual(store.selection, [0, 3, 6, 9]);
  store.chooseSegment(0, 0);
  assert.deepEqual(store.selection, rowsOf(store, "boots"));
  store.chooseRegion("lasso", [0, 1, 3, 12]);
  store.chooseSegment(0, 0);
  assert.deepEqual(store.selection, [0, 3]);
  store.chooseSpan([UNDATED, UNDATED]);
  assert.deepEqual(store.selection, []);
});

test("a trend outlasts a rename, but no change of a cluster's pages", () => {
  const store = opened();
  for (const [edit, expected] of [
    [{ kind: "rename", cluster: "boots", name: "Mine" }, [true, true, true]],
    [{ kind: "merge", clusters: ["boots", "recipes"], name: "Mine" }, [false, true]],
    [{ kind: "move", rows: [0], name: "tents" }, [false, true, false]],
  ]) {
    store.setEdits([edit]);
    assert.deepEqual(store.partition.inUse.map(({ trend }) => Boolean(trend)), expected);
  }
});

test("a view comes back whole", () => {
  const [store, later] = [opened(), opened()];
  store.chooseTopics(["1"]);
  store.tick(13, true);
  store.setSort("Pages", { id: "page", sign: -1 });
  store.showColumn(0, false);
  later.restore(structuredClone(store.view));
  assert.deepEqual([later.view, later.matches, later.selection], [store.view, store.matches, [13]]);
});

test("an edit that changes nothing is none", () => {
  const store = opened();
  store.edit({ kind: "rename", cluster: "boots", name: "Footwear" });
  store.edit({ kind: "rename", cluster: "Footwear", name: "Footwear" });
  store.edit({ kind: "move", rows: [0], name: "Footwear" });
  assert.equal(store.edits.length, 1);
});

test("the name of a cluster that was emptied or merged away is free", () => {
  const store = opened();
  store.edit({ kind: "move", rows: rowsOf(store, "boots"), name: "tents" });
  assert.equal(store.partition.known("Boots"), undefined);
  store.edit({ kind: "rename", cluster: "recipes", name: "boots" });
  store.edit({ kind: "merge", clusters: ["boots", "tents"], name: "All" });
  assert.deepEqual([names(store), store.partition.heirOf(2).name], [["All"], "All"]);
  store.setEdits([]);
  assert.deepEqual(names(store), ["boots", "recipes", "tents"]);
});

test("an edit takes the coverage from the clusters that it changes, until it is undone", () => {
  const store = opened("unnamed");
  const [first, second] = names(store);
  const judged = () => store.partition.inUse.map(({ coverage }) => Boolean(coverage));
  for (const [edit, expected] of [
    [{ kind: "rename", cluster: first, name: "Mine" }, [false, true, true]],
    [{ kind: "merge", clusters: [first, second], name: first }, [false, true]],
    [{ kind: "move", rows: [rowsOf(store, first)[0]], name: second }, [false, false, true]],
  ]) {
    store.edit(edit);
    assert.deepEqual(judged(), expected);
    store.setEdits([]);
    assert.deepEqual(judged(), [true, true, true]);
  }
});

test("a report that was cut counts links as the whole one does", () => {
  const [whole, cut] = [opened(), opened("cut")];
  for (const store of [whole, cut]) store.edit({ kind: "merge", clusters: ["boots", "tents"], name: "Gear" });
  assert.equal(cut.corpus.size, 9);
  for (const [row, url] of cut.corpus.urls.entries()) {
    const same = whole.corpus.urls.indexOf(url);
    assert.deepEqual(linkedPages(cut, row), linkedPages(whole, same));
    assert.deepEqual(linksByCluster(cut, [row]), linksByCluster(whole, [same]));
  }
});

test("pages of several clusters are ranked on one scale", () => {
  const { corpus } = opened();
  const scores = corpus.ofLinks("Authority overall");
  assert.deepEqual(leadingPages(corpus, corpus.rows, "Authority", 5), sortedBy(corpus.rows, (row) => scores[row], -1).slice(0, 5));
  assert.equal(Math.max(...scores), 100);
});

test("sorting is exact, and leaves empty cells last", () => {
  assert.deepEqual(sortedBy([2e-9, NaN, 3e-9, 0], Number, -1), [3e-9, 2e-9, 0, NaN]);
  assert.deepEqual(sortedBy(["p10", "", "p9"], String, 1), ["p9", "p10", ""]);
});

test("small numbers keep their digits, and years have no comma", () => {
  const { corpus } = opened();
  assert.deepEqual([1.234e-7, 0.001234, 1234.5].map(formatted), ["1.23e-7", "0.00123", "1,234.5"]);
  assert.equal(corpus.shown(corpus.columns.find(({ name }) => name === "year"), 0), "2019");
});
