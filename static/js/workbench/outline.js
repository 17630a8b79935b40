// The tree: a flat list of rows, each of which states its level. https://www.w3.org/WAI/ARIA/apg/patterns/treeview/

import { rename } from "./rename.js";
import { canEdit, edit, expandAll, loadRows, openDialog, showCategory } from "./requests.js";

const outline = document.getElementById("outline");
const level = (row) => Number(row?.ariaLevel ?? 0);
const rows = () => [...outline.querySelectorAll(".branch")];

export async function expand(row) {
  if (row.ariaExpanded !== "false" || row.matches(".htmx-request")) return;
  await loadRows(row, `category=${row.dataset.id}`, "afterend");
  row.ariaExpanded = String(level(row.nextElementSibling) > level(row));
}

function collapse(row) {
  while (level(row.nextElementSibling) > level(row)) row.nextElementSibling.remove();
  row.ariaExpanded = "false";
}

async function activate(row) {
  if (row.dataset.gap) {
    const before = row.previousElementSibling;
    await loadRows(row, row.dataset.gap, "outerHTML");
    before.nextElementSibling.focus();
    return;
  }
  for (const other of outline.querySelectorAll("[aria-selected=true]")) other.ariaSelected = "false";
  row.ariaSelected = "true";
  showCategory(row.dataset.id);
}

function reorder(row, by) {
  const index = row.ariaPosInSet - 1 + by;
  if (index >= 0 && index < row.ariaSetSize) edit("reorder", { category: row.dataset.id, index });
}

const parentOf = (row) => document.getElementById(`branch-${row.dataset.parent}`);
const BROWSING = {
  ArrowDown: (row) => row.nextElementSibling?.focus(),
  ArrowUp: (row) => row.previousElementSibling?.focus(),
  ArrowRight: (row) => (row.ariaExpanded === "true" ? row.nextElementSibling.focus() : expand(row)),
  ArrowLeft: (row) => (row.ariaExpanded === "true" ? collapse(row) : parentOf(row)?.focus()),
  "*": (row) => row.dataset.id && expandAll(row.dataset.id),
  Home: () => rows().at(0).focus(),
  End: () => rows().at(-1).focus(),
  Enter: activate,
  " ": activate,
};
const EDITING = {
  F2: rename,
  "Alt+ArrowUp": (row) => reorder(row, -1),
  "Alt+ArrowDown": (row) => reorder(row, 1),
  Delete: (row) => openDialog("delete", row.dataset.id),
  m: (row) => openDialog("move", row.dataset.id),
  n: (row) => openDialog("add", row.dataset.id),
};

outline.addEventListener("keydown", (event) => {
  const row = event.target;
  if (!row.matches(".branch") || event.ctrlKey || event.metaKey) return;
  const key = (event.altKey ? "Alt+" : "") + (event.key.length === 1 ? event.key.toLowerCase() : event.key);
  const command = BROWSING[key] ?? (canEdit() && row.dataset.id && EDITING[key]);
  if (!command) return;
  event.preventDefault();
  command(row);
});

outline.addEventListener("click", ({ target, detail: clicks }) => {
  const row = target.closest(".branch");
  if (!row || target.matches("input")) return;
  if (target.matches("[aria-expanded] > .twisty")) {
    (row.ariaExpanded === "true" ? collapse : expand)(row);
  } else if (clicks < 2) {
    activate(row);
    expand(row);
  } else if (canEdit() && row.dataset.id) {
    rename(row);
  }
});

document.getElementById("find").addEventListener("keydown", (event) => {
  const first = rows().at(0);
  if (!first || event.isComposing || !["ArrowDown", "Enter"].includes(event.key)) return;
  event.preventDefault();
  first.focus();
  if (event.key === "Enter") activate(first);
});

// One row at a time is in the tab order.
outline.addEventListener("focusin", ({ target }) => {
  if (!target.matches(".branch")) return;
  for (const row of outline.querySelectorAll("[tabindex='0']")) row.tabIndex = -1;
  target.tabIndex = 0;
});

export const selectedRow = () => outline.querySelector("[aria-selected=true]");
const reveal = () => selectedRow()?.scrollIntoView({ block: "nearest" });
new MutationObserver(reveal).observe(outline, { childList: true });
reveal();
