"use strict";
const PAGE_SIZE = 100;
const [ADDRESS, TITLE, CLUSTER, , , LABEL] = [0, 1, 2, 3, 4, 5];
const byId = (id) => document.getElementById(id);
const { names, colors, rows } = JSON.parse(byId("data").textContent);
const headings = [...document.querySelectorAll("#pages th")];
const collator = new Intl.Collator(undefined, { numeric: true });
let matches = rows;
let first = 0;

// Users' text reaches the page only through append(), which never parses it.
function cell(row, column) {
  const td = document.createElement("td");
  if (column === ADDRESS && /^https?:\/\//.test(row[ADDRESS])) {
    const link = Object.assign(document.createElement("a"), { href: row[ADDRESS], rel: "noreferrer" });
    link.append(row[ADDRESS].length > 300 ? row[ADDRESS].slice(0, 300) + "…" : row[ADDRESS]);
    td.append(link);
  } else if (column === CLUSTER) {
    const swatch = Object.assign(document.createElement("span"), { className: "swatch" });
    swatch.style.background = colors[row[CLUSTER]];
    td.append(swatch, names[row[CLUSTER]]);
  } else {
    td.append(String(row[column]));
  }
  return td;
}

function show(start) {
  first = start;
  const shown = matches.slice(first, first + PAGE_SIZE);
  byId("rows").replaceChildren(...shown.map((row) => {
    const tr = document.createElement("tr");
    tr.append(...headings.map((_, column) => cell(row, column)));
    return tr;
  }));
  const [from, to, total] = [first + 1, first + shown.length, matches.length].map((n) => n.toLocaleString("en"));
  byId("count").textContent = shown.length ? `${from}–${to} of ${total}` : "No pages match";
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + PAGE_SIZE >= matches.length;
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const only = byId("only").value;
  matches = rows.filter((row) => (only === "" || row[CLUSTER] === Number(only)) && words.every((word) => {
    row.searched ??= [row[ADDRESS], row[TITLE], names[row[CLUSTER]], row[LABEL]].join(" ").toLowerCase();
    return row.searched.includes(word);
  }));
  show(0);
}

function sortBy(heading, column) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const key = (row) => (column === CLUSTER ? names[row[CLUSTER]] : row[column]);
  rows.sort((a, b) => sign * (typeof key(a) === "number" ? key(a) - key(b) : collator.compare(key(a), key(b))));
  filter();
}

names.forEach((name, number) => byId("only").add(new Option(`${number} ${name}`, number)));
headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(heading, column)));
byId("search").addEventListener("input", filter);
byId("only").addEventListener("change", filter);
byId("previous").addEventListener("click", () => show(first - PAGE_SIZE));
byId("next").addEventListener("click", () => show(first + PAGE_SIZE));
document.querySelectorAll("[data-cluster]").forEach((button) => button.addEventListener("click", () => {
  byId("only").value = button.dataset.cluster;
  byId("search").value = "";
  filter();
  byId("pages").scrollIntoView();
}));
filter();
