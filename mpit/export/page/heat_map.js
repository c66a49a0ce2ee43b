// The rank-to-rank heat map. Chart.js gives the axes, and the cells are painted between them.

const ramp = [[253, 226, 160], [249, 168, 77], [226, 92, 56], [168, 40, 88], [84, 22, 104]];

function getRampColor(position) {
  const at = position * (ramp.length - 1);
  const stop = Math.min(Math.floor(at), ramp.length - 2);
  return `rgb(${ramp[stop].map((low, i) => Math.round(low + (ramp[stop + 1][i] - low) * (at - stop)))})`;
}

/** The square of `span` ranks from `top` and `left`, summed into at most 64 cells a side. */
class MatrixWindow {
  constructor(matrix, top, left, span) {
    Object.assign(this, { top, left, span });
    this.size = matrix.block * getGroupSize(span / matrix.block, 64);
    this.side = Math.ceil(span / this.size);
    this.sums = new Float64Array(this.side ** 2);
    for (let i = 0; i < matrix.cells.length; i += 3) {
      const cell = this.cellAt(matrix.cells[i], matrix.cells[i + 1]);
      if (cell) this.sums[cell.index] += matrix.cells[i + 2];
    }
    const used = this.sums.filter((sum) => sum > 0);
    this.maximum = Math.max(0, ...used);
    this.minimum = Math.min(this.maximum, ...used);
    this.logarithmic = this.maximum > 100 * this.minimum;
  }

  cellAt(rank, peer) {
    const row = Math.floor((rank - this.top) / this.size), column = Math.floor((peer - this.left) / this.size);
    return Math.min(row, column) < 0 || Math.max(row, column) >= this.side ? null : this.cell(row * this.side + column);
  }

  cell(index) {
    const rank = this.top + Math.floor(index / this.side) * this.size;
    return { index, rank, peer: this.left + (index % this.side) * this.size, sum: this.sums[index] };
  }

  /** From 0 to 1. */
  getIntensity(sum) {
    return this.logarithmic ? Math.log(sum / this.minimum) / Math.log(this.maximum / this.minimum) : sum / this.maximum;
  }

  paint({ ctx, chartArea, scales: { x, y } }, unit) {
    ctx.save();
    ctx.beginPath();
    ctx.rect(chartArea.left, chartArea.top, chartArea.width, chartArea.height);
    ctx.clip();
    ctx.fillStyle = getThemeColor("page");
    ctx.fill();
    Object.assign(ctx, { textAlign: "center", textBaseline: "middle", font: `600 12px ${Chart.defaults.font.family}` });
    const gap = this.side <= 32 ? 1 : 0;
    const edge = (scale, rank) => Math.round(scale.getPixelForValue(rank - 0.5));
    this.sums.forEach((sum, index) => {
      if (sum <= 0) return;
      const { rank, peer } = this.cell(index);
      const left = edge(x, peer), top = edge(y, rank);
      const width = edge(x, peer + this.size) - left, height = edge(y, rank + this.size) - top;
      ctx.fillStyle = getRampColor(this.getIntensity(sum));
      ctx.fillRect(left, top, width - gap, height - gap);
      if (width < 60) return;
      ctx.fillStyle = this.getIntensity(sum) > 0.45 ? "#fff" : "#1b2430";
      ctx.fillText(unit(sum), left + width / 2, top + height / 2);
    });
    ctx.restore();
  }

  axis(first, title, more) {
    const step = getGroupSize(this.span, 8);
    const values = Array.from({ length: Math.ceil(this.span / step) }, (_, i) => ({ value: first + i * step }));
    return {
      type: "linear", min: first - 0.5, max: first + this.span - 0.5, title: axisTitle(title),
      grid: { display: false, drawBorder: false }, ticks: { callback: format.id, maxRotation: 0 },
      afterBuildTicks: (scale) => (scale.ticks = values), ...more,
    };
  }

  legend(unit) {
    const bar = createElement("i");
    bar.style.background = `linear-gradient(to right, ${ramp.map((stop) => `rgb(${stop})`)})`;
    return [unit(this.logarithmic ? this.minimum : 0), bar, unit(this.maximum) + (this.logarithmic ? " (logarithmic)" : "")];
  }
}

function showHeatMap(matrices, ranks) {
  const section = new Section("peers");
  const choices = [
    { key: "sent_bytes", label: "Bytes", unit: format.bytes, axes: ["sender", "receiver"], verb: "to" },
    { key: "sent_messages", label: "Messages", unit: format.count, axes: ["sender", "receiver"], verb: "to" },
    { key: "recv_wait_seconds", label: "Receive waits", unit: format.seconds, axes: ["blocked receiver", "sender"], verb: "waiting for" },
    { key: "send_wait_seconds", label: "Send waits", unit: format.seconds, axes: ["blocked sender", "receiver"], verb: "waiting for" },
  ].filter(({ key }) => matrices[key].cells.length);
  if (!choices.length) return section.addEmpty("No point-to-point messages.");
  const caption = section.addCaption();
  const canvas = section.addPlot();
  const legend = section.add(createElement("div", "ramp"));
  const tip = canvas.parentNode.appendChild(Object.assign(createElement("div", "tip"), { hidden: true }));
  const whole = [0, 0, ranks];
  let region = whole;

  function draw(choice) {
    const matrix = matrices[choice.key];
    const view = new MatrixWindow(matrix, ...region);
    const zoomable = view.size > matrix.block;
    const zoom = (to) => { region = to; draw(choice); };
    caption.replaceChildren(view.size > 1
      ? `Each cell sums ${view.size} by ${view.size} ranks.${zoomable ? " Click to zoom." : ""}`
      : "Point-to-point traffic, by ranks of MPI_COMM_WORLD.");
    if (region !== whole) caption.append(createButton("Show all", () => zoom(whole)));
    legend.replaceChildren(...view.legend(choice.unit));
    const { scales } = drawChart(canvas, {
      type: "scatter",
      data: { datasets: [] },
      options: {
        events: [],
        scales: { x: view.axis(view.left, choice.axes[1]), y: view.axis(view.top, choice.axes[0], { reverse: true }) },
      },
      plugins: [{ id: "cells", beforeDatasetsDraw: (chart) => view.paint(chart, choice.unit) }],
    });

    const getCellAtPointer = (event) =>
      view.cellAt(scales.y.getValueForPixel(event.offsetY) + 0.5, scales.x.getValueForPixel(event.offsetX) + 0.5);
    const formatRankRange = (first) => format.ranks(first, Math.min(first + view.size, ranks) - 1);
    canvas.onmouseleave = () => (tip.hidden = true);
    canvas.onmousemove = (event) => {
      const cell = getCellAtPointer(event);
      tip.hidden = !cell?.sum;
      if (tip.hidden) return;
      tip.textContent = `${formatRankRange(cell.rank)} ${choice.verb} ${formatRankRange(cell.peer)}: ${choice.unit(cell.sum)}`;
      Object.assign(tip.style, { left: `${event.offsetX}px`, top: `${event.offsetY}px` });
    };
    canvas.onclick = (event) => {
      const cell = getCellAtPointer(event);
      if (!cell || !zoomable) return;
      const span = view.size * 8;
      const around = (first) => Math.max(0, Math.min(first - span / 2, (Math.ceil(ranks / view.size) - 8) * view.size));
      tip.hidden = true;
      zoom([around(cell.rank), around(cell.peer), span]);
    };
  }
  section.addSwitch(choices, draw);
}
