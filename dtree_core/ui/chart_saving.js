// Two buttons appear on whichever Plotly chart is pointed at or touched, and save it. See saving.js.

const buttons = Object.assign(document.createElement("div"), { className: "chart-saving", hidden: true });
let chart = null;

function offer({ target }) {
  if (buttons.contains(target)) return;
  chart = target.closest?.(".js-plotly-plot");
  buttons.hidden = !chart;
  if (chart && buttons.parentNode !== chart) chart.append(buttons);
}

function save(format) {
  const { backgroundColor } = getComputedStyle(document.querySelector("[data-testid=stApp]"));
  savePicture(snapshot(chart, chart.querySelectorAll(".main-svg"), [], backgroundColor), "chart", format);
}

// `titles` has each button's, by its format.
function offerChartSaving(titles) {
  buttons.replaceChildren(...Object.entries(titles).map(([format, title]) =>
    Object.assign(document.createElement("button"), { textContent: format.toUpperCase(), title, onclick: () => save(format) })));
  addEventListener("pointerover", offer);
}
