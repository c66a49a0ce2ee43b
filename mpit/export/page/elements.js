// The page's building blocks. A record's text only ever becomes a text node.

function createElement(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child !== null));
  return node;
}

function createButton(label, onclick, className = "") {
  return Object.assign(createElement("button", className, label), { onclick });
}

const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

function formatScaled(value, step, units) {
  let unit = 0;
  for (; Math.abs(value) >= 999.5 && unit + 1 < units.length; unit++) value /= step;
  return `${threeDigits.format(value)} ${units[unit]}`.trim();
}

const format = {
  text: (value) => value,
  id: (value) => String(value),
  count: (value) =>
    value >= 1e9 ? format.short(value) : value.toLocaleString("en", { maximumFractionDigits: value < 100 ? 3 : 0 }),
  short: (value) => formatScaled(value, 1000, ["", "k", "M", "G", "T", "P", "E"]),
  seconds(value) {
    if (value >= 3600) return `${threeDigits.format(value / 3600)} h`;
    if (value >= 999.5) return `${threeDigits.format(value / 60)} min`;
    return value ? formatScaled(value * 1e9, 1000, ["ns", "µs", "ms", "s"]) : "0";
  },
  bytes: (value) => formatScaled(value, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"]),
  share: (value) => `${(value * 100).toFixed(value > 0 && value < 0.0995 ? 1 : 0)}%`,
  range: (first, last) => (first === last ? `${first}` : `${first}–${last}`),
  ranks: (first, last) => `${first === last ? "rank" : "ranks"} ${format.range(first, last)}`,
};

/** One of the page's sections, with room beside its heading for controls. */
class Section {
  constructor(id) {
    this.node = document.getElementById(id);
    this.head = createElement("div", "head", this.node.querySelector("h2"));
    this.node.append(this.head);
  }

  add(child) {
    return this.node.appendChild(child);
  }

  addEmpty(text) {
    this.add(createElement("p", "empty", text));
  }

  addCaption(text = "") {
    return this.add(createElement("p", "caption", text));
  }

  addPlot(className = "") {
    const canvas = createElement("canvas");
    canvas.setAttribute("role", "img");
    canvas.setAttribute("aria-label", this.head.firstChild.textContent);
    this.add(createElement("div", `plot ${className}`, canvas));
    return canvas;
  }

  /** Buttons for `choices`, which have labels. Calls `show` with the first, and on each click. */
  addSwitch(choices, show) {
    const buttons = choices.map((choice, index) =>
      createButton(choice.label, () => {
        buttons.forEach((other, i) => other.setAttribute("aria-pressed", i === index));
        show(choice);
      }));
    if (choices.length > 1) this.head.append(createElement("div", "switch", ...buttons));
    buttons[0].onclick();
  }
}

function createTableCell(column, value) {
  const blank = value === null || value === "" || (value === 0 && column.unit !== "id");
  const cell = createElement("td", `${column.unit}${blank ? " soft" : ""}`, blank ? "–" : format[column.unit](value));
  if (column.unit === "share") cell.style.setProperty("--share", `${100 * value}%`);
  if (!blank) cell.title = value;
  return cell;
}

/** A table that sorts on a click, filters on typing, and shows a few rows until asked for more. */
function showTable(id, { columns, rows, total }) {
  const firstRows = 10, moreRows = 100;
  if (!rows.length) return document.getElementById(id).remove();
  const section = new Section(id);
  columns = columns.filter(({ key, unit }) => unit === "id" || rows.some((row) => row[key]));
  if (total > rows.length) section.addCaption(`The first ${format.count(rows.length)} of ${format.count(total)}. mpit report --csv has all.`);

  let shown = firstRows;
  const filter = Object.assign(createElement("input"), { type: "search", placeholder: "Filter", ariaLabel: "Filter", oninput: draw });
  const body = createElement("tbody");
  const more = createButton("", () => { shown += moreRows; draw(); }, "more");

  function draw() {
    const query = filter.value.toLowerCase();
    const names = columns.filter(({ unit }) => unit === "text" || unit === "id");
    const matches = rows.filter((row) => names.some(({ key }) => `${row[key] ?? ""}`.toLowerCase().includes(query)));
    body.replaceChildren(...matches.slice(0, shown).map((row) =>
      createElement("tr", "", ...columns.map((column) => createTableCell(column, row[column.key])))));
    more.hidden = matches.length <= shown;
    more.textContent = `Show more (${format.count(matches.length)} in all)`;
  }

  const titles = columns.map(({ key, title, unit }, index) =>
    createElement("th", unit === "text" ? "text" : "", createButton(title, () => {
      const before = titles[index].ariaSort;
      const ascending = before ? before === "descending" : unit === "text" || unit === "id";
      titles.forEach((other) => other.removeAttribute("aria-sort"));
      titles[index].ariaSort = ascending ? "ascending" : "descending";
      const collator = new Intl.Collator("en", { numeric: true });
      const compare = unit === "text" ? (a, b) => collator.compare(a ?? "", b ?? "") : (a, b) => a - b;
      rows.sort((a, b) => (ascending ? 1 : -1) * compare(a[key], b[key]));
      draw();
    })));

  if (rows.length > firstRows) section.head.append(filter);
  section.add(createElement("div", "scroll", createElement("table", "", createElement("thead", "", createElement("tr", "", ...titles)), body)));
  section.add(more);
  draw();
}
