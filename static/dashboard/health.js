const figures = JSON.parse(document.querySelector("#figures").textContent);
// The toolbar would offer to upload the chart to Plotly's cloud.
const config = { displayModeBar: false, showSendToCloud: false, responsive: true };

async function draw(chart) {
  const { data, layout } = figures[chart.id];
  await Plotly.newPlot(chart, data, layout, config);
  if (!chart.dataset.queue) return;
  chart.on("plotly_click", ({ points }) => location.assign(`${chart.dataset.queue}?category=${points[0].customdata}`));
}

async function askAfterWorkers(answer) {
  const response = await fetch(answer.dataset.url, { redirect: "error" }).catch(() => null);
  if (response?.ok) answer.innerHTML = await response.text();
  else answer.textContent = "Could not ask. Reload the page to try again.";
}

askAfterWorkers(document.querySelector("#workers"));
document.querySelectorAll(".chart").forEach(draw);
