// Behaviour that every page shares: toasts, confirmations, and a word when a request fails.

function showToast(element) {
  element.addEventListener("hidden.bs.toast", () => element.remove());
  new bootstrap.Toast(element, { animation: false, delay: element.dataset.kind === "error" ? 20000 : 5000 }).show();
}

window.toast = (text, kind = "success") => {
  const shelf = document.getElementById("toasts");
  const shown = [...shelf.children];
  if (shown.some((other) => other.dataset.kind === "error" && other.textContent.trim() === text)) return;
  for (const old of shown.slice(0, -2)) old.hidden = true;
  const element = document.getElementById("toast").content.firstElementChild.cloneNode(true);
  element.dataset.kind = kind;
  element.querySelector(".toast-body").textContent = text;
  showToast(shelf.appendChild(element));
};

document.querySelectorAll("#toasts .toast").forEach(showToast);

document.addEventListener("toasts", ({ detail }) => {
  for (const { text, kind } of detail.toasts) toast(text, kind);
});

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  if (xhr.getResponseHeader("HX-Trigger")?.includes('"toasts"')) return;
  const gone = xhr.status === 404;
  toast(gone ? "That no longer exists. Reload the page." : "Something went wrong. Reload the page and try again.", "error");
});

// Once told to leave the page, a poll must end: its next answer would start the navigation over.
// A job's result takes the job's place in the history, or the back button would only lead to the result again.
document.addEventListener("htmx:beforeOnLoad", (event) => {
  const { target, detail: { xhr } } = event;
  const next = xhr.getResponseHeader("HX-Redirect");
  if (!next && !xhr.getResponseHeader("HX-Refresh")) return;
  target.addEventListener("htmx:beforeRequest", (poll) => poll.preventDefault());
  if (next && target.matches(".job")) {
    event.preventDefault();
    location.replace(next);
  }
});

document.addEventListener("htmx:sendError", () => toast("The server cannot be reached.", "error"));

// In the capture phase, so that declining also stops htmx.
document.addEventListener(
  "submit",
  (event) => {
    const question = event.target.dataset.confirm;
    if (question && !confirm(question)) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  true,
);

// A form that is on its way is not sent again by a double click. On `window`, this runs after htmx has taken its own.
window.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (form.matches(".sending")) event.preventDefault();
  form.classList.add("sending");
});

// The back button brings a page back as it was left.
window.addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll(".sending")) form.classList.remove("sending");
  for (const input of document.querySelectorAll("[type=file][data-autosubmit]")) input.value = "";
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-tick-all]")) return;
  for (const box of target.closest("table").querySelectorAll("tbody .tick input")) box.checked = target.checked;
});

document.addEventListener("change", ({ target }) => {
  if (target.closest("[data-autosubmit]")) target.form.requestSubmit();
});

for (const begun of document.querySelectorAll("textarea[autofocus]")) begun.selectionStart = begun.value.length;

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const source = document.querySelector(button.dataset.copy);
  source.select?.();
  if (!navigator.clipboard) return; // plain HTTP: the text is selected, for the keyboard to copy
  await navigator.clipboard.writeText(source.value ?? source.textContent);
  toast("Copied.");
});
