// The workbench around the tree: its dialog, its shortcuts, and where the focus goes.

import "./dragging.js";
import { selectedRow } from "./outline.js";
import { rename } from "./rename.js";

const dialog = document.getElementById("dialog");
const modal = new bootstrap.Modal(dialog);
let opener = null;
let focused = null;

dialog.addEventListener("htmx:afterSwap", ({ target }) => {
  if (!target.matches(".modal-dialog")) return;
  opener = focused?.target.closest(".dropdown")?.firstElementChild ?? document.activeElement; // a closed menu takes no focus
  modal.show();
});
dialog.addEventListener("shown.bs.modal", () => dialog.querySelector("[data-first]")?.focus());
dialog.addEventListener("hidden.bs.modal", () => (opener?.isConnected ? opener : selectedRow())?.focus());
// From the search box, Enter chooses the first that was found and shows its price. Enter again confirms.
dialog.addEventListener("keydown", (event) => {
  if (!["ArrowDown", "Enter"].includes(event.key) || event.isComposing || event.target.name !== "find") return;
  event.preventDefault();
  const first = dialog.querySelector("[type=radio]:checked") ?? dialog.querySelector("[type=radio]");
  first?.focus();
  first?.click();
});

document.addEventListener("edited", () => {
  modal.hide();
  document.getElementById("announcer").textContent = document.getElementById("summary").textContent;
  for (const refusal of document.querySelectorAll(".toast[data-kind=error]")) refusal.hidden = true;
});

// When a redraw takes the focused control away, the keyboard carries on in the same pane.
document.addEventListener("focusin", ({ target }) => (focused = { target, pane: target.closest(".pane")?.id }));
document.addEventListener("htmx:afterSettle", () => {
  if (!focused || focused.target.isConnected || document.activeElement !== document.body) return;
  const landing = focused.pane && document.querySelector(`#${focused.pane} [data-landing]`);
  (landing || selectedRow())?.focus({ preventScroll: true });
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-rename]")) rename(target.closest("[data-id]"));
});

const JUMPS = {
  "/": "#find",
  1: "#outline [tabindex='0']",
  2: "#category [data-landing]",
  3: "#uncovered [data-landing]",
};

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.target.closest("input:not([type=checkbox]), select, textarea, .modal")) return;
  const commanded = event.ctrlKey || event.metaKey;
  if (commanded && event.key.toLowerCase() === "z") {
    event.preventDefault();
    document.getElementById(event.shiftKey ? "redo" : "undo")?.click();
  } else if (!commanded && event.key in JUMPS) {
    event.preventDefault();
    document.querySelector(JUMPS[event.key])?.focus();
  }
});
