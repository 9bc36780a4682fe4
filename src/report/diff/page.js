"use strict";
const controls = /** @type {HTMLElement} */ (document.getElementById("controls"));
const words = /** @type {HTMLInputElement} */ (document.getElementById("words"));
const table = /** @type {HTMLSelectElement} */ (document.getElementById("table"));
const shown = /** @type {HTMLOutputElement} */ (document.getElementById("shown"));

/** @type {{section: HTMLElement, rows: {row: HTMLElement, text: string}[]}[]} */
const sections = Array.from(document.querySelectorAll("section"), (section) => ({
  section,
  rows: Array.from(section.querySelectorAll("tbody tr"), (row) => ({
    row,
    text: `${section.dataset.table} ${row.textContent}`.toLowerCase(),
  })),
}));
const total = sections.reduce((sum, { rows }) => sum + rows.length, 0);

/** Shows the rows that have every word typed. @returns {void} */
function filter() {
  const wanted = words.value.toLowerCase().split(/\s+/);
  const kinds = Array.from(controls.querySelectorAll("input:checked"), (box) => box.getAttribute("value"));
  let matches = 0;
  for (const { section, rows } of sections) {
    const before = matches;
    const isChosen = table.value === "" || table.value === section.dataset.table;
    for (const { row, text } of rows) {
      row.hidden = !(isChosen && kinds.includes(row.dataset.kind) && wanted.every((word) => text.includes(word)));
      matches += row.hidden ? 0 : 1;
    }
    section.hidden = matches === before;
  }
  shown.textContent = `${matches} of ${total} rows`;
}

controls.addEventListener("input", filter);
controls.hidden = total === 0;
filter();
