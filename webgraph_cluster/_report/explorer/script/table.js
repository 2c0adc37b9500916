// A table with sorting and paging. It serves both the pages and the clusters.
import { button, element, fill, formatted } from "./dom.js";

const [ROWS_PER_PAGE, MOST_PRINTED] = [100, 2000];
// The collator is too slow for more.
const MOST_COLLATED = 20000;
const COLLATOR = new Intl.Collator(undefined, { numeric: true });

function sortedBy(items, key, sign) {
  const keyed = items.map((item) => ({ item, key: key(item) }));
  const isEmpty = ({ key: value }) => value === "" || Number.isNaN(value);
  const plain = (a, b) => (a < b ? -1 : Number(a > b));
  const compare = typeof keyed[0]?.key === "string" && items.length <= MOST_COLLATED ? COLLATOR.compare : plain;
  const filled = keyed.filter((entry) => !isEmpty(entry)).sort((a, b) => sign * compare(a.key, b.key));
  return [...filled, ...keyed.filter(isEmpty)].map(({ item }) => item);
}

export class Table {
  /** `decorate` is given each row's element and item. */
  constructor(heading, decorate) {
    Object.assign(this, { decorate, columns: [], items: [], first: 0, sortId: null, sign: 1, isPrinting: false });
    this.heading = element("h2", { tabindex: -1 }, heading);
    this.status = element("span", { role: "status" });
    this.previous = button("Previous", () => this.show(this.first - ROWS_PER_PAGE));
    this.next = button("Next", () => this.show(this.first + ROWS_PER_PAGE));
    this.tools = element("div", { class: "wgc-tools" }, this.previous, this.next);
    [this.head, this.body] = [element("tr"), element("tbody")];
    this.scroller = element("div", { class: "wgc-scroller" }, element("table", {}, element("thead", {}, this.head), this.body));
    this.element = element(
      "section",
      { class: "wgc-table", "aria-label": heading },
      element("div", { class: "wgc-bar" }, this.heading, this.status, this.tools),
      this.scroller,
    );
  }

  /** A column has an id, a name, a cell(item) and, if it can be sorted, a key(item). */
  setColumns(columns) {
    this.columns = columns;
    fill(this.head, columns.map((column) => {
      const sort = () => this.sortBy(column.id, this.sortId === column.id ? -this.sign : column.isNumber ? -1 : 1);
      const name = element("bdi", {}, column.name);
      return element("th", { scope: "col", class: column.class }, column.key ? button(name, sort, { class: "wgc-plain" }) : name);
    }));
  }

  sortBy(id, sign) {
    Object.assign(this, { sortId: id, sign });
    this.setItems(this.unsorted ?? []);
  }

  setItems(items) {
    const place = this.columns.findIndex(({ id }) => id === this.sortId);
    this.unsorted = items;
    this.items = place < 0 ? items : sortedBy(items, this.columns[place].key, this.sign);
    [...this.head.children].forEach((cell, at) => {
      cell.ariaSort = at !== place ? null : this.sign > 0 ? "ascending" : "descending";
    });
    this.show(0);
  }

  setPrinting(isPrinting) {
    this.isPrinting = isPrinting;
    this.show(0);
  }

  show(first) {
    this.first = first;
    this.shown = this.items.slice(first, first + (this.isPrinting ? MOST_PRINTED : ROWS_PER_PAGE));
    fill(this.body, this.shown.map((item) => (
      element("tr", {}, this.columns.map((column) => element("td", { class: column.class }, column.cell(item))))
    )));
    this.redecorate();
    const [from, to, count] = [first + 1, first + this.shown.length, this.items.length].map(formatted);
    this.status.textContent = this.shown.length ? `${from}–${to} of ${count}` : "None match";
    this.previous.disabled = first === 0;
    this.next.disabled = first + ROWS_PER_PAGE >= this.items.length;
    this.previous.hidden = this.next.hidden = this.items.length <= ROWS_PER_PAGE;
    this.scroller.scrollTop = 0;
  }

  redecorate() {
    this.shown.forEach((item, place) => this.decorate(this.body.children[place], item));
  }

  /** Turn to an item, and scroll the table alone to it. */
  reveal(item) {
    const place = this.items.indexOf(item);
    if (place < 0) return;
    if (!this.shown.includes(item)) this.show(place - (place % ROWS_PER_PAGE));
    const offset = this.body.children[place - this.first].offsetTop - this.scroller.scrollTop;
    if (offset < 0 || offset > this.scroller.clientHeight - 30) this.scroller.scrollTop += offset - 60;
  }
}

export function numberColumn(id, name, key) {
  return { id, name, key, isNumber: true, class: "wgc-number", cell: (item) => formatted(key(item)) };
}
