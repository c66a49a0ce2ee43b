// Appended to a page by its tests: uses every control, and leaves what it saw in #seen.
(async () => {
  const seen = { errors: [], ready: document.body.dataset.ready };
  window.onerror = (message) => seen.errors.push(message);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((node) => node.textContent);
  const settle = () => new Promise((resolve) => setTimeout(resolve, 50));
  const colourful = (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let pixels = 0;
    for (let i = 0; i < data.length; i += 4) pixels += Math.abs(data[i] - data[i + 2]) > 60;
    return pixels;
  };
  const point = (type, canvas) => {
    const { left, top } = canvas.getBoundingClientRect();
    const area = Chart.getChart(canvas).chartArea;
    const at = { clientX: left + area.left + area.width * 0.51, clientY: top + area.top + area.height * 0.51 };
    canvas.dispatchEvent(new MouseEvent(type, { ...at, bubbles: true }));
  };

  seen.painted = Object.fromEntries(all("canvas").map((canvas) => [canvas.closest("section").id, colourful(canvas)]));
  seen.text = document.body.innerText;
  seen.scripts = all("script").length;
  seen.images = all("img").length;
  seen.nodes = all("*").length;
  seen.overflows = document.documentElement.scrollWidth > innerWidth;
  seen.captions = [];
  for (const canvas of all("#time canvas, #peers canvas")) {
    point("mousemove", canvas);
    seen.tip = texts(".tip")[0];
    await settle();
    point("click", canvas);
    await settle();
    await settle();
    seen.captions.push(canvas.closest("section").querySelector(".caption").textContent);
  }
  all("#ranks th button").find((title) => title.textContent === "in MPI")?.click();
  seen.mostInMpi = texts("#ranks td")[0];
  for (const filter of all("#ranks input")) {
    filter.value = "n063";
    filter.dispatchEvent(new Event("input"));
    seen.filtered = texts("#ranks td:nth-child(2)");
  }
  all("button").forEach((button) => button.click());
  await settle();
  document.body.replaceChildren(createElement("pre", "", btoa(encodeURIComponent(JSON.stringify(seen)))));
  document.querySelector("pre").id = "seen";
})();
