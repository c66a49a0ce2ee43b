// Fills the page from the record's data, which html.cpp writes.

const report = JSON.parse(document.getElementById("data").textContent);

function showHeader() {
  const put = (id, ...children) => document.getElementById(id).append(...children);
  document.title = `${report.title} – mpit`;
  put("title", report.title + (report.complete ? "" : " (partial)"));
  put("command", report.command.join(" "));
  put("notes", ...report.notes.map((note) => createElement("p", "note", note)));
  const started = report.started ? ` of a run that began on ${new Date(report.started * 1000).toLocaleString()}` : "";
  put("footer", `A report by mpit ${report.version}${started}${report.library && `, on ${report.library}`}. Charts by Chart.js.`);

  const { sums } = report;
  const tile = (title, value, remark) => createElement("div", "tile", title, createElement("b", "", value), remark);
  const traffic = (title, bytes, remark) => (bytes ? [tile(title, format.bytes(bytes), remark)] : []);
  const written = (kind) => `${format.bytes(sums[`${kind}.written_bytes`])} of it written`;
  put("tiles",
    tile("Run time", format.seconds(report.seconds), `${format.count(sums["mpi.calls"])} MPI calls`),
    tile("Time in MPI", format.share(report.share), `${format.share(report.min_share)} to ${format.share(report.max_share)} by rank`),
    ...traffic("Point-to-point", sums["p2p.sent_bytes"], `messages: ${format.count(sums["p2p.sent_messages"])}`),
    ...traffic("Collectives", sums["collective.bytes"], `calls: ${format.count(sums["collective.calls"])}`),
    ...traffic("One-sided", sums["rma.written_bytes"] + sums["rma.read_bytes"], written("rma")),
    ...traffic("Files", sums["io.written_bytes"] + sums["io.read_bytes"], written("io")));
}

function createFindingRow(finding, next) {
  let cost = "";
  if (finding.seconds) cost = format.seconds(finding.seconds);
  else if (finding.kind === "placement" && finding.bytes) cost = format.bytes(finding.bytes);
  const perRank = finding.seconds && finding.ranks.length > 1
    ? createElement("small", "", `${format.seconds(finding.seconds / finding.ranks.length)} a rank`) : null;
  const site = finding.site && finding.kind !== "hint" ? createElement("code", "", finding.site.text) : null;
  if (site) site.title = finding.site.file || finding.site.module;
  return createElement("div", "finding",
    createElement("span", `kind ${finding.kind} ${finding.detail === "broken" ? "broken" : ""}`, finding.kind.replace("_", " ")),
    createElement("span", "cost", cost, perRank),
    createElement("div", "",
      createElement("p", "", finding.message.replace(/^[a-z]/, (first) => first.toUpperCase()), " ", site),
      finding.advice === next?.advice ? null : createElement("p", "advice", `Try: ${finding.advice}`)));
}

function showFindings() {
  const initialCount = 7;
  const section = new Section("findings");
  if (!report.findings.length) return section.addEmpty("No findings: nothing in this run stands out.");
  section.head.append(createElement("span", "caption", "Most costly first. Times are summed over the ranks."));
  const list = section.add(createElement("div"));
  const draw = (findings) => list.replaceChildren(...findings.map((finding, i) => createFindingRow(finding, findings[i + 1])));
  draw(report.findings.slice(0, initialCount));
  if (report.findings.length <= initialCount) return;
  const label = report.finding_count > report.findings.length
    ? `Show ${report.findings.length} of ${format.count(report.finding_count)}` : `Show all ${report.findings.length}`;
  const more = section.add(createButton(label, () => { draw(report.findings); more.remove(); }, "more"));
}

showHeader();
showFindings();
showTimeByRank(report.time);
showHeatMap(report.matrices, report.size);
showTimeline(report.timeline);
showSizes(report.tables.sizes);
showSamples(report.samples);
for (const id of ["functions", "sites", "communicators", "ranks", "phases", "settings", "variables"]) {
  showTable(id, report.tables[id]);
}
for (const section of document.querySelectorAll("section")) {
  const link = createElement("a", "", section.querySelector("h2").textContent);
  document.querySelector("nav").append(Object.assign(link, { href: `#${section.id}` }));
}
document.body.dataset.ready = "true";
