// Makes an element's type smaller, down to `least` pixels, until nothing in it is cut off.
function shrinkToFit(element, least) {
  const overflows = () => element.scrollHeight > element.clientHeight + 2 || element.scrollWidth > element.clientWidth + 2;
  element.style.fontSize = "";
  let size = parseFloat(getComputedStyle(element).fontSize);
  while (size > least && overflows()) {
    size = Math.max(0.93 * size, least);
    element.style.fontSize = `${size}px`;
  }
}
