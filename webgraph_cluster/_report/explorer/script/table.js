// A table with sorting and paging. It serves both the pages and the clusters.
import { button, element, fill } from "./dom.js";
import { formatted } from "./numbers.js";
import { oneStop } from "./one_stop.js";
import { sortedBy } from "./sorting.js";

const [ROWS_PER_PAGE, MOST_PRINTED] = [100, 2000];

export class Table {
  /** `decorate` is given each row's element and item, and `firstSort` holds until the user sorts. */
  constructor(store, heading, decorate, firstSort = {}) {
    Object.assign(this, { store, name: heading, decorate, firstSort, columns: [], items: [], first: 0, isPrinting: false });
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
    this.keepOneStop = oneStop(this.scroller, "tr", "tbody tr");
  }

  get sort() {
    return this.store.sorts[this.name] ?? this.firstSort;
  }

  /** A column has an id, a name, a cell(item) and, if it can be sorted, a key(item). */
  setColumns(columns) {
    const ids = (list) => list.map(({ id }) => id).join();
    // The same headings stay, or the one that was pressed would lose the focus.
    const isSame = ids(columns) === ids(this.columns);
    this.columns = columns;
    if (isSame) return;
    fill(this.head, columns.map(({ id, name, key, isNumber, class: kind }) => {
      const sort = () => this.store.setSort(this.name, { id, sign: this.sort.id === id ? -this.sort.sign : isNumber ? -1 : 1 });
      const text = element("bdi", {}, name);
      return element("th", { scope: "col", class: kind }, key ? button(text, sort, { class: "wgc-plain" }) : text);
    }));
  }

  /** The `last` items stay below the others, however those are sorted. */
  setItems(items, last = []) {
    const { id, sign } = this.sort;
    const place = this.columns.findIndex((column) => column.id === id);
    this.items = (place < 0 ? items : sortedBy(items, this.columns[place].key, sign)).concat(last);
    [...this.head.children].forEach((cell, at) => {
      cell.ariaSort = at !== place ? null : sign > 0 ? "ascending" : "descending";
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
      element("tr", { tabindex: -1 }, this.columns.map((column) => element("td", { class: column.class }, column.cell(item))))
    )));
    this.redecorate();
    this.keepOneStop();
    const [from, to, count] = [first + 1, first + this.shown.length, this.items.length].map(formatted);
    this.status.textContent = this.shown.length ? `${from}–${to} of ${count}` : "None match";
    this.previous.disabled = first === 0;
    this.next.disabled = first + ROWS_PER_PAGE >= this.items.length;
    this.previous.hidden = this.next.hidden = this.items.length <= ROWS_PER_PAGE;
    this.scroller.scrollTop = 0;
  }

  redecorate() {
    for (const [place, item] of this.shown.entries()) this.decorate(this.body.children[place], item);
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

export function numberColumn(id, name, key, format = formatted) {
  return { id, name, key, isNumber: true, class: "wgc-number", cell: (item) => format(key(item)) };
}
