// Dragging a category or products onto the tree. The server prices each drop while it is still in the air.

import { expand } from "./outline.js";
import { edit, preview } from "./requests.js";

const outline = document.getElementById("outline");
const hint = document.getElementById("drop-hint");
const PRICE_AFTER = 80; // milliseconds on one spot
const OPEN_AFTER = 900;
let dragged = null;
let spot = null; // { row, zone, timers }

function zoneOf(row, y) {
  if (dragged.dataset.product || !row.dataset.parent) return "inside";
  const { top, height } = row.getBoundingClientRect();
  if (y < top + height / 4) return "before";
  return y > top + (height * 3) / 4 && row.ariaExpanded !== "true" ? "after" : "inside";
}

// The verb and the arguments of a drop.
function editFor({ row, zone }) {
  if (dragged.dataset.product) {
    const list = dragged.closest(".products");
    const ticked = [...(list?.querySelectorAll("[name=products]:checked") ?? [])].map((box) => box.value);
    const products = ticked.includes(dragged.dataset.product) ? ticked : [dragged.dataset.product];
    return ["move_products", { products, target: row.dataset.id, ...(list && { category: list.dataset.category }) }];
  }
  const category = dragged.dataset.id;
  if (zone === "inside") return ["move", { category, target: row.dataset.id }];
  const leavesGap = dragged.dataset.parent === row.dataset.parent && +dragged.ariaPosInSet < +row.ariaPosInSet;
  const index = row.ariaPosInSet - (zone === "before") - leavesGap;
  return ["move", { category, target: row.dataset.parent, index }];
}

function leave() {
  if (!spot) return;
  spot.timers.forEach(clearTimeout);
  delete spot.row.dataset.drop;
  hint.replaceChildren();
  spot = null;
}

function enter(row, zone) {
  leave();
  row.dataset.drop = zone;
  const { top, right } = row.getBoundingClientRect();
  Object.assign(hint.style, { top: `${Math.min(top, innerHeight - 180)}px`, left: `${right}px` });
  const price = async () => {
    const html = await preview(...editFor(spot));
    if (spot?.timers === timers) hint.innerHTML = html; // unless the pointer has moved on
  };
  const timers = [setTimeout(price, PRICE_AFTER), setTimeout(() => zone === "inside" && expand(row), OPEN_AFTER)];
  spot = { row, zone, timers };
}

document.addEventListener("dragstart", ({ target, dataTransfer }) => {
  dragged = target.closest?.(".branch[draggable=true], [data-product]");
  if (!dragged) return;
  dataTransfer.effectAllowed = "move";
  dataTransfer.setData("text/plain", dragged.textContent.trim());
  dragged.classList.add("dragged");
});

function over(event) {
  const row = event.target.closest?.(".branch[data-id]");
  if (!dragged || !row || row === dragged) return leave();
  event.preventDefault();
  const zone = zoneOf(row, event.clientY);
  if (spot?.row !== row || spot.zone !== zone) enter(row, zone);
}
document.addEventListener("dragenter", over);
document.addEventListener("dragover", over);

outline.addEventListener("drop", (event) => {
  event.preventDefault();
  if (spot) edit(...editFor(spot));
});

document.addEventListener("dragend", () => {
  leave();
  dragged?.classList.remove("dragged");
  dragged = null;
});
