// Ticking every row of a table at once, and a spinner while a large file is on its way.

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-tick-all]")) return;
  for (const box of target.closest("table").querySelectorAll("tbody .tick input")) box.checked = target.checked;
});

document.addEventListener("submit", ({ target }) => target.classList.toggle("sending", target.enctype === "multipart/form-data"));

window.addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll(".sending")) {
    form.classList.remove("sending");
    form.reset();
  }
});
