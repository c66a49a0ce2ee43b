// Time by rank, the timeline, message sizes and samples.

const getThemeColor = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const palette = ["#3572d6", "#e8833a", "#2ea37a", "#cf4f6b", "#8d67d1", "#d9b325"];

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.color = getThemeColor("soft");
Chart.defaults.borderColor = getThemeColor("line");
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.plugins.legend.position = "bottom";
Object.assign(Chart.defaults.plugins.legend.labels, { boxWidth: 10, boxHeight: 10 });

function drawChart(canvas, config) {
  Chart.getChart(canvas)?.destroy();
  return new Chart(canvas, config);
}

const axisTitle = (text) => ({ display: true, text });
const valueAxis = (unit, more = {}) => ({
  beginAtZero: true, ticks: { callback: unit, maxTicksLimit: 7, includeBounds: false }, ...more,
});
const elapsedAxis = {
  type: "linear", bounds: "data", ticks: { callback: format.seconds, maxTicksLimit: 8, includeBounds: false }, grid: { display: false },
};
const labelAxis = (title, more = {}) => ({
  title: axisTitle(title), grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 18 }, ...more,
});
const tooltips = (unit, title) => ({
  mode: "index",
  intersect: false,
  filter: ({ raw }) => raw !== null,
  callbacks: {
    title: ([item]) => item && title(item),
    label: (item) => `${item.dataset.label}: ${unit(item.raw.y ?? item.raw)}`,
  },
});

/** The smallest power of two that gathers `count` ranks into at most `maximum` groups. */
const getGroupSize = (count, maximum) => 2 ** Math.max(0, Math.ceil(Math.log2(count / maximum)));

function showTimeByRank(time) {
  const maxBars = 64, maxHorizontalBars = 8;
  const section = new Section("time");
  if (!time.ranks.length) return section.addEmpty("No rank left a record.");
  const caption = section.addCaption();
  const canvas = section.addPlot();
  const rest = time.mpi.map((mpi, i) => Math.max(0, time.functions.reduce((left, f) => left - f.seconds[i], mpi)));
  const parts = [
    ...time.functions.map((f, i) => [f.name, f.seconds, palette[i]]),
    ["other MPI", rest, "#7f8ca0"],
    ["outside MPI", time.run.map((run, i) => Math.max(0, run - time.mpi[i])), getThemeColor("idle")],
  ].filter(([, seconds]) => seconds.some((value, i) => value > time.run[i] / 1000));

  function draw(from, to) {
    const size = getGroupSize(to - from, maxBars);
    const groups = [];
    for (let first = from; first < to; first += size) groups.push([first, Math.min(first + size, to)]);
    const reduce = (values, how) => groups.map((group) => how(values.slice(...group)));
    const mean = (values) => values.reduce((a, b) => a + b) / values.length;
    const datasets = parts.map(([label, seconds, backgroundColor]) => ({
      label, backgroundColor, data: reduce(seconds, mean), order: 1, categoryPercentage: 0.92, maxBarThickness: 72,
    }));
    // A mean would hide the one rank that all the others wait for.
    const means = reduce(time.mpi, mean), runs = reduce(time.run, mean);
    for (const [label, pick, rotation] of [["most in MPI", Math.max, 0], ["least in MPI", Math.min, 180]]) {
      const data = reduce(time.mpi, (values) => values.reduce((a, b) => pick(a, b)))
        .map((extreme, i) => (Math.abs(extreme - means[i]) > runs[i] / 20 ? extreme : null));
      if (data.every((extreme) => extreme === null)) continue;
      datasets.push({
        type: "line", label, data, stack: label, showLine: false, pointStyle: "triangle", rotation, pointRadius: 6,
        backgroundColor: getThemeColor("ink"), borderColor: getThemeColor("card"), borderWidth: 1,
      });
    }
    caption.replaceChildren(size > 1
      ? `Each bar is the mean of ${size} ranks, and ▲▼ mark a rank far from it. Click to zoom.`
      : "The ranks with the least time in MPI are likely those that the others wait for.");
    if (to - from < time.ranks.length) caption.append(createButton("Show all", () => draw(0, time.ranks.length)));

    const horizontal = groups.length <= maxHorizontalBars;
    const [rankAxis, timeAxis] = horizontal ? ["y", "x"] : ["x", "y"];
    const tooltip = tooltips(format.seconds, ({ dataIndex }) =>
      format.ranks(time.ranks[groups[dataIndex][0]], time.ranks[groups[dataIndex][1] - 1]));
    drawChart(canvas, {
      type: "bar",
      data: { labels: groups.map(([first]) => time.ranks[first]), datasets },
      options: {
        indexAxis: rankAxis,
        interaction: { mode: "index", intersect: false, axis: rankAxis },
        scales: {
          [rankAxis]: labelAxis("rank", { stacked: true }),
          [timeAxis]: valueAxis(format.seconds, { stacked: true, bounds: "data" }),
        },
        plugins: { tooltip, legend: { labels: { filter: (item) => item.datasetIndex < parts.length } } },
        // A chart cannot be replaced while it handles an event.
        onClick: (_, [bar]) => bar && size > 1 && setTimeout(() => draw(...groups[bar.index])),
      },
    });
  }
  draw(0, time.ranks.length);
}

function showTimeline(timeline) {
  const section = new Section("timeline");
  if (!timeline.mean.length) return section.addEmpty("The record has no timeline.");
  const caption = section.addCaption();
  const canvas = section.addPlot("short");
  const line = (label, values, color, more = {}) => ({
    label, borderColor: color, backgroundColor: color, borderWidth: 1.8, pointRadius: 0, stepped: true,
    data: [...values, ...values.slice(-1)].map((y, i) => ({ x: i * timeline.step, y })), ...more,
  });
  const band = { borderWidth: 0, backgroundColor: `${palette[0]}30` };
  const shares = timeline.ranks.length
    ? timeline.ranks.map((values, i) => line(`rank ${report.time.ranks[i]}`, values, palette[i]))
    : [line("mean", timeline.mean, palette[0]),
       line("most", timeline.maximum, palette[0], { ...band, fill: "+1" }),
       line("least", timeline.minimum, palette[0], band)];
  const traffic = [["sent_bytes", "point-to-point"], ["collective_bytes", "collective"], ["rma_bytes", "one-sided"], ["io_bytes", "files"]]
    .map(([key, label], i) => line(label, timeline[key], palette[i]))
    .filter(({ data }) => data.some(({ y }) => y > 0));
  const choices = [
    { label: "Time in MPI", datasets: shares, unit: format.share, max: 1, about: "The share of its time that a rank spends in MPI." },
    { label: "Traffic", datasets: traffic, unit: (value) => `${format.bytes(value)}/s`, about: "What all ranks together move." },
  ];
  section.addSwitch(choices.filter(({ datasets }) => datasets.length), ({ datasets, unit, max, about }) => {
    caption.textContent = `${about} Steps of ${format.seconds(timeline.step)}.`;
    drawChart(canvas, {
      type: "line",
      data: { datasets },
      options: {
        clip: 4,
        scales: {
          x: elapsedAxis,
          y: valueAxis(unit, { max }),
        },
        plugins: { tooltip: tooltips(unit, ({ raw }) => `at ${format.seconds(raw.x)}`) },
      },
    });
  });
}

function showSizes({ rows }) {
  const section = new Section("sizes");
  if (!rows.length) return section.addEmpty("No messages and no collectives.");
  section.addCaption("Each bar counts the sizes from its label up to twice that.");
  const limits = [];
  for (let below = rows[0].below_bytes; below <= rows.at(-1).below_bytes; below *= 2) limits.push(below);
  const datasets = [["messages", "messages sent"], ["collectives", "collective calls"]]
    .map(([key, label], i) => ({
      label, backgroundColor: palette[i], maxBarThickness: 40, minBarLength: 3, skipNull: true,
      data: limits.map((below) => rows.find((row) => row.below_bytes === below)?.[key] || null),
    }))
    .filter(({ data }) => data.some(Boolean));
  const tooltip = tooltips(format.count, ({ label }) => `from ${label}`);
  drawChart(section.addPlot("short"), {
    type: "bar",
    data: { labels: limits.map((below) => format.bytes(Math.floor(below / 2))), datasets },
    options: {
      scales: { x: labelAxis("", { title: {} }), y: valueAxis((count) => (count % 1 ? null : format.short(count))) },
      plugins: { tooltip },
    },
  });
}

function showSamples(variables) {
  if (!variables.length) return document.getElementById("samples").remove();
  const section = new Section("samples");
  const caption = section.addCaption();
  const canvas = section.addPlot("short");
  const select = createElement("select", "", ...variables.map(({ name }) => createElement("option", "", name)));
  const formatValue = (value) => (Math.abs(value) < 1 ? threeDigits.format(value) : format.short(value));
  // NaN and infinities arrive as strings, and become gaps.
  const toPoint = (x, y) => ({ x, y: typeof y === "number" ? y : null });

  function draw() {
    const { series, rank_count: rankCount } = variables[select.selectedIndex];
    const datasets = series.flatMap(({ rank, points }, i) => {
      const style = { borderColor: palette[i], backgroundColor: palette[i], borderWidth: 1.8 };
      const peaks = points.filter(([, value, peak]) => peak > value).map(([x, , peak]) => toPoint(x, peak));
      return [
        { ...style, label: `rank ${rank}`, pointRadius: points.length > 1 ? 0 : 3, data: points.map(([x, y]) => toPoint(x, y)) },
        { ...style, label: `rank ${rank}, peak`, showLine: false, pointRadius: 1, data: peaks },
      ];
    });
    caption.textContent = "Dots mark a higher reading since the previous point."
      + (rankCount > series.length ? ` These are the ${series.length} of ${format.count(rankCount)} ranks with the largest values.` : "")
      + " mpit report --by sample has every point.";
    drawChart(canvas, {
      type: "line",
      data: { datasets },
      options: {
        scales: { x: elapsedAxis, y: valueAxis(formatValue) },
        plugins: {
          legend: { labels: { filter: (item) => item.datasetIndex % 2 === 0 } },
          tooltip: { ...tooltips(formatValue, ({ raw }) => `at ${format.seconds(raw.x)}`), mode: "nearest" },
        },
      },
    });
  }
  section.head.append(Object.assign(select, { ariaLabel: "Variable", onchange: draw }));
  draw();
}
