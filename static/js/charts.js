// Draws every {% chart %}. plotly.js is large, so it is fetched only by pages that have one.
{
  const plotlyUrl = document.currentScript.dataset.plotly;
  const style = getComputedStyle(document.body);
  const colour = (name) => style.getPropertyValue(name).trim();
  const axis = { gridcolor: colour("--line"), linecolor: colour("--line"), zeroline: false, automargin: true, ticklabelstandoff: 4 };
  const template = {
    layout: {
      font: { family: style.fontFamily, size: 12, color: colour("--muted") },
      colorway: [colour("--accent"), "#d9952b", "#5b6bb5", "#c8503f", "#7fae6a", "#9a5fa0", "#4aa3b8", "#8a7a66"],
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      margin: { l: 8, r: 8, t: 8, b: 8 },
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
      hoverlabel: { bgcolor: colour("--ink"), bordercolor: colour("--ink"), font: { color: "#fff" } },
      xaxis: axis,
      yaxis: axis,
    },
  };
  const config = { responsive: true, displayModeBar: false, showSendToCloud: false };

  let loading;
  const loadPlotly = () =>
    (loading ??= new Promise((onload, onerror) => {
      document.head.append(Object.assign(document.createElement("script"), { src: plotlyUrl, onload, onerror }));
    }));

  const draw = async (figure) => {
    figure.dataset.drawn = "";
    const { data, layout } = JSON.parse(figure.querySelector("script").textContent);
    await loadPlotly();
    const plot = await Plotly.newPlot(figure.querySelector("div"), data, { ...layout, template }, config);
    plot.on("plotly_click", ({ points: [{ customdata }] }) => {
      if (typeof customdata === "string" && /^\/\w/.test(customdata)) location.assign(customdata);
    });
  };

  document.addEventListener("htmx:load", () => document.querySelectorAll(".chart:not([data-drawn])").forEach(draw));
  document.addEventListener("htmx:beforeCleanupElement", ({ target }) => {
    if (target.matches?.(".js-plotly-plot")) Plotly.purge(target);
  });
}
