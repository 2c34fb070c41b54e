const GRID = "rgba(138, 143, 152, 0.22)";
const CONFIG = { displayModeBar: false };

function loadPlotly(address) {
  window.liveChartPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      delete window.liveChartPlotly;
      reject(new Error(`${address} did not load`));
    };
    document.head.append(script);
  });
  return window.liveChartPlotly;
}

function themed(layout, chart, height) {
  const style = getComputedStyle(chart);
  const theme = (name) => style.getPropertyValue(`--st-${name}`).trim();
  const font = { family: theme("font"), color: theme("text-color"), size: 13 };
  const axis = { gridcolor: GRID, zerolinecolor: GRID, automargin: true };
  return {
    font,
    height,
    width: chart.clientWidth,
    paper_bgcolor: "rgba(0, 0, 0, 0)",
    plot_bgcolor: "rgba(0, 0, 0, 0)",
    hoverlabel: { bgcolor: theme("secondary-background-color"), font },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", font: { size: 12 } },
    margin: { l: 56, r: 12, t: 8, b: 44 },
    uirevision: "kept",
    ...layout,
    xaxis: { ...axis, ...layout.xaxis },
    yaxis: { ...axis, ...layout.yaxis },
  };
}

// Figures that arrive while one is being drawn are dropped, all but the newest.
function schedule(chart) {
  chart.waiting ??= loadPlotly(chart.latest.library).then(
    (Plotly) =>
      requestAnimationFrame(() => {
        chart.waiting = null;
        if (!chart.isConnected) {
          chart.resizes.disconnect();
          Plotly.purge(chart);
        } else if (chart.clientWidth) {
          const { figure, height } = structuredClone(chart.latest);
          Plotly.react(chart, figure.data, themed(figure.layout, chart, height), CONFIG);
        }
      }),
    () => (chart.waiting = null),
  );
}

export default function ({ data, parentElement }) {
  let chart = parentElement.querySelector(".live-chart");
  if (!chart) {
    chart = parentElement.appendChild(document.createElement("div"));
    chart.className = "live-chart";
    chart.style.overflow = "hidden";
    chart.resizes = new ResizeObserver(() => schedule(chart));
    chart.resizes.observe(chart);
  }
  chart.style.height = `${data.height}px`;
  chart.latest = data;
  schedule(chart);
}
