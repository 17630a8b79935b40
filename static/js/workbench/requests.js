// The requests that scripts make. The server draws whatever they change.

const { page, fragments } = document.getElementById("workbench").dataset;

export const canEdit = () => document.getElementById("undo") !== null;

export function edit(verb, values) {
  return htmx.ajax("POST", `${fragments}edit/${verb}/`, { source: "#editor", values });
}

// The price of an edit, as HTML.
export async function preview(verb, values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  const response = await fetch(`${fragments}preview/${verb}/?${new URLSearchParams(pairs)}`, { redirect: "manual" });
  return response.ok ? response.text() : "";
}

export function openDialog(verb, category) {
  const target = "#dialog > div";
  return htmx.ajax("GET", `${fragments}dialog/${verb}/`, { source: target, target, values: { category }, swap: "innerHTML" });
}

export function showCategory(category) {
  return htmx.ajax("GET", page, { source: "#selector", values: { category, pane: "category" } });
}

export function expandAll(category) {
  return htmx.ajax("GET", page, { source: "#selector", values: { expand: category, pane: "outline" } });
}

export function loadRows(row, query, swap) {
  return htmx.ajax("GET", `${fragments}children/?${query}`, { source: row, target: row, swap });
}

// Every edit names the version on screen, and every redraw keeps open what is open.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb === "post") detail.parameters.base = document.getElementById("scoreboard").dataset.version;
  const open = [...document.querySelectorAll(".branch[aria-expanded=true]")];
  detail.headers["X-Open-Categories"] = open.map((row) => row.dataset.id).join();
});

// htmx wires up new controls only once they settle, and a quick typist would get there first.
htmx.config.defaultSettleDelay = 0;
