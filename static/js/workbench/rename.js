// Renaming in place, in a row of the tree or in the category's heading.

import { edit } from "./requests.js";

export function rename(holder, typed) {
  const label = holder.querySelector(".branch-name");
  if (label.hidden) return;
  const input = Object.assign(document.createElement("input"), {
    className: "form-control form-control-sm renaming",
    value: typed ?? label.textContent,
    maxLength: 200,
    ariaLabel: "New name",
  });
  const draggable = holder.draggable;
  let sent = null;

  function cancel() {
    sent = input.value;
    (holder.querySelector("button") ?? holder).focus();
    input.remove();
    label.hidden = false;
    holder.draggable = draggable;
  }

  // The box stays until the server redraws it away, so a refusal leaves the name to be corrected or sent again.
  function save() {
    if (input.value.trim() === label.textContent) return cancel();
    sent = input.value;
    edit("rename", { category: holder.dataset.id, name: input.value });
  }

  input.addEventListener("keydown", ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) save();
    if (key === "Escape") cancel();
  });
  input.addEventListener("blur", () => {
    setTimeout(() => input.isConnected && input.value !== sent && document.hasFocus() && save());
  });
  holder.draggable = false; // or the mouse could not select text
  label.hidden = true;
  label.after(input);
  input.select();
  input.focus();
}

// A stale edit redraws everything. What was typed comes back.
document.addEventListener("stale", () => {
  const input = document.querySelector(".renaming");
  if (!input) return;
  const holder = input.parentElement;
  const again = () => {
    const redrawn = document.querySelector(`.${holder.classList[0]}[data-id="${holder.dataset.id}"]`);
    if (redrawn) rename(redrawn, input.value);
  };
  document.getElementById("refresher").addEventListener("htmx:afterRequest", again, { once: true });
});
