// Evaluates to a list of what overflows or overlaps on the page.
(() => {
  const faults = [];
  const name = (element) => `${element.tagName}.${element.className}: ${element.textContent.slice(0, 40)}`;
  const isCut = (element) => getComputedStyle(element).textOverflow === "ellipsis";
  const sticksOut = (box, around) =>
    box.left < around.left - 1 || box.right > around.right + 1 || box.bottom > around.bottom + 1;
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;

  document.querySelectorAll("details").forEach((details) => (details.open = true));
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");

  // Every line of text, as far as it shows.
  const boxes = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const element = walker.currentNode.parentElement;
    const range = document.createRange();
    range.selectNode(walker.currentNode);
    const cutter = [element, element.parentElement].find(isCut);
    const limit = cutter ? cutter.getBoundingClientRect().right : Infinity;
    for (const { left, right, top, bottom } of range.getClientRects()) {
      if (left < limit) boxes.push({ element, left, right: Math.min(right, limit), top, bottom });
    }
  }
  for (const element of document.querySelectorAll(".thumb img, .end")) {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    boxes.push({ element, left, right, top: top - 3, bottom: bottom + 3 });
  }
  boxes.forEach((box, index) => {
    const holder = box.element.closest(".flow li, .figures, .index, .chart, article, main");
    if (sticksOut(box, holder.getBoundingClientRect())) faults.push(`sticks out: ${name(box.element)}`);
    for (const other of boxes.slice(0, index)) {
      // A text that is cut short has two boxes: its own, and that of the part that shows.
      if (box.element !== other.element && overlap(box, other))
        faults.push(`overlap: ${name(box.element)} and ${name(other.element)}`);
    }
  });

  for (const price of document.querySelectorAll(".price")) {
    const head = price.parentElement.getBoundingClientRect().right - 8;
    if (price.scrollWidth > price.clientWidth + 1 || price.getBoundingClientRect().right > head + 1)
      faults.push(`covers its arrow's head: ${name(price)}`);
  }
  for (const port of document.querySelectorAll(".port")) {
    if (port.scrollWidth > port.clientWidth) faults.push(`cut off: ${name(port)}`);
  }
  return faults.slice(0, 10);
})();
