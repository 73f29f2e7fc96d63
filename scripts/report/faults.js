// What is wrong with the page, once everything folded is open.
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  all("details").forEach((details) => (details.open = true));

  const faults = [];
  if (all("script, img, iframe, object, a, form").length) faults.push("has an element that can run or fetch");
  if (document.documentElement.scrollWidth > innerWidth) faults.push("scrolls sideways");
  if (all("svg").some((svg) => /NaN|inf/.test(svg.outerHTML))) faults.push("draws a number that is not finite");
  for (const chart of all(".plot > svg, .interval svg")) {
    const labels = [...chart.querySelectorAll("text")].map(box).filter((label) => label.width > 0);
    const overlap = (x, y) => x.left < y.right && y.left < x.right && x.top + 2 < y.bottom && y.top + 2 < x.bottom;
    if (box(chart).width < 100) faults.push("has a squashed chart");
    if (labels.some((label) => label.left < 0 || label.right > innerWidth)) faults.push("cuts off a label");
    if (labels.some((x, place) => labels.slice(0, place).some((y) => overlap(x, y)))) faults.push("has labels that overlap");
  }
  return [...new Set(faults)];
})();
