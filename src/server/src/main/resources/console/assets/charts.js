// Draws each chart of the page from its data attributes, with markers for the incident's onset and for control changes.

const HEIGHT = 180;
const COLORS = ["--accent", "--secondary"];
const FONT = "11px Inter, system-ui, sans-serif";
const TIME_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400];
const compactFormat = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const plots = new Map();

const UNITS = {
  COUNT: { format: (value) => compactFormat.format(Math.round(value * 10) / 10), steps: [1, 2, 5].flatMap(scaleByPowersOfTen).sort((a, b) => a - b) },
  RATE: { format: (value) => compactFormat.format(value) + "/s" },
  MILLIS: { format: formatDuration, steps: [1, 2, 5, 10, 20, 50, 100, 200, 500, ...TIME_STEPS.map((step) => step * 1000), ...scaleByPowersOfTen(864e6)] },
};

function scaleByPowersOfTen(digit) {
  return Array.from({ length: 13 }, (_, exponent) => digit * 10 ** exponent);
}

function formatDuration(millis) {
  const [size, unit] = [[864e5, "d"], [36e5, "h"], [6e4, "min"], [1e3, "s"]].find(([minimum]) => millis >= minimum) ?? [1, "ms"];
  return millis === 0 ? "0" : `${compactFormat.format(millis / size)} ${unit}`;
}

function getColor(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

function formatTimestamp(seconds, from, to) {
  return new Date(seconds * 1000).toISOString().replace("T", " ").slice(from, to);
}

function readTimeline() {
  return JSON.parse(document.querySelector("[data-timeline]").dataset.timeline);
}

// Merges markers closer than minDistance into one label, such as "2–4". The onset is last, so that it is drawn on top.
function mergeMarkers(markers, minDistance) {
  const merged = [];
  for (const marker of markers.filter(({ onset }) => !onset)) {
    const last = merged.at(-1);
    if (last && marker.x - last.x < minDistance) last.label = `${parseInt(last.label)}–${marker.label}`;
    else merged.push({ ...marker });
  }
  return [...merged, ...markers.filter(({ onset }) => onset)];
}

function drawMarkers(plot) {
  const { ctx, bbox } = plot;
  const scale = devicePixelRatio;
  const radius = 8 * scale;
  const y = bbox.top - radius - scale;
  const resolveColor = (marker) => getColor(marker.onset ? "--bad" : "--tertiary");
  const markers = readTimeline().markers.map((marker) => ({ ...marker, x: Math.min(plot.valToPos(marker.seconds, "x", true), bbox.left + bbox.width) }));
  ctx.save();
  ctx.font = `700 ${10 * scale}px system-ui, sans-serif`;
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  ctx.lineWidth = scale;
  for (const marker of markers) {
    ctx.strokeStyle = resolveColor(marker);
    ctx.setLineDash(marker.onset ? [] : [3 * scale, 3 * scale]);
    ctx.beginPath();
    ctx.moveTo(marker.x, y);
    ctx.lineTo(marker.x, bbox.top + bbox.height);
    ctx.stroke();
  }
  for (const marker of mergeMarkers(markers, 3 * radius)) {
    const width = Math.max(2 * radius, ctx.measureText(marker.label).width + radius);
    ctx.fillStyle = resolveColor(marker);
    ctx.beginPath();
    ctx.roundRect(marker.x - width / 2, y - radius, width, 2 * radius, radius);
    ctx.fill();
    ctx.fillStyle = getColor("--on-solid");
    ctx.fillText(marker.label, marker.x, y + scale / 2);
  }
  ctx.restore();
}

function createSeries({ label }, index, unit) {
  const resolveColor = () => getColor(COLORS[index]);
  return {
    label,
    stroke: resolveColor,
    fill: index === 0 ? () => resolveColor() + "1a" : undefined,
    width: 1.5,
    // An isolated value has no line segment, so it is drawn as a point.
    points: { show: false, size: 4, fill: resolveColor, filter: (plot, series) => findIsolatedIndexes(plot.data[series]) },
    value: (plot, value, series, index) => {
      const shown = index === null ? plot.data[series].findLast((candidate) => candidate !== null) : value;
      return shown == null ? "–" : unit.format(shown);
    },
  };
}

function findIsolatedIndexes(values) {
  return values.flatMap((value, index) => (value !== null && values[index - 1] == null && values[index + 1] == null ? [index] : []));
}

function createOptions(element, chart) {
  const unit = UNITS[chart.unit];
  const axis = { stroke: () => getColor("--muted"), font: FONT, ticks: { show: false }, gap: 6 };
  return {
    width: element.clientWidth,
    height: HEIGHT,
    padding: [22, 26, 0, 0],
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
    cursor: { y: false, sync: { key: "page" }, drag: { x: false }, points: { size: 6 } },
    legend: { markers: { width: 0, fill: (plot, series) => (series ? getColor(COLORS[series - 1]) : null) } },
    scales: { y: { range: (plot, minimum, maximum) => [0, Math.max(maximum ?? 0, 1) * 1.08] } },
    axes: [
      {
        ...axis,
        size: 24,
        space: 70,
        incrs: TIME_STEPS,
        grid: { show: false },
        values: (plot, ticks, index, space, step) => ticks.map((tick) => (tick % 86400 ? formatTimestamp(tick, 11, step < 60 ? 19 : 16) : formatTimestamp(tick, 5, 10))),
      },
      {
        ...axis,
        size: 54,
        ...(unit.steps && { incrs: unit.steps }),
        grid: { stroke: () => getColor("--border"), width: 1 },
        values: (plot, ticks) => ticks.map(unit.format),
      },
    ],
    series: [
      { label: "Time", value: (plot, seconds) => (seconds == null ? "latest" : formatTimestamp(seconds, 5, 19) + " UTC") },
      ...chart.lines.map((line, index) => createSeries(line, index, unit)),
    ],
    hooks: { draw: [drawMarkers] },
  };
}

const resizeObserver = new ResizeObserver((entries) => {
  entries.forEach(({ target }) => plots.get(target)?.setSize({ width: target.clientWidth, height: HEIGHT }));
});

function destroyPlot(element) {
  plots.get(element).destroy();
  plots.delete(element);
  resizeObserver.unobserve(element);
}

function drawCharts() {
  [...plots.keys()].filter((element) => !element.isConnected).forEach(destroyPlot);
  for (const element of document.querySelectorAll(".plot")) {
    const chart = JSON.parse(element.dataset.chart);
    const data = [readTimeline().seconds, ...chart.lines.map((line) => line.values)];
    if (plots.has(element)) {
      plots.get(element).setData(data);
    } else {
      plots.set(element, new uPlot(createOptions(element, chart), data, element));
      resizeObserver.observe(element);
    }
  }
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  [...plots.keys()].forEach(destroyPlot);
  drawCharts();
});
document.addEventListener("patched", drawCharts);
drawCharts();
