// Saves what is on screen as an SVG or a PNG file: the tree, or a chart.

const SVG_NS = "http://www.w3.org/2000/svg";
const PNG_SCALE = 3;
// What the style sheets decide. A file has none, so each element is told.
const INHERITED = ["fill", "fill-opacity", "stroke", "stroke-opacity", "stroke-width", "stroke-dasharray", "stroke-linecap",
  "stroke-linejoin", "paint-order", "font-family", "font-size", "font-size-adjust", "font-weight", "text-anchor", "white-space"];
const OWN = { opacity: "1", "vector-effect": "none" };

function svgElement(name, attributes) {
  const element = document.createElementNS(SVG_NS, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

// Editors know no colour but rgb(), so a canvas converts the others.
function plainColour(value) {
  if (!/^(color|oklab|oklch)\(/.test(value)) return value;
  const context = document.createElement("canvas").getContext("2d");
  context.fillStyle = value;
  context.fillRect(0, 0, 1, 1);
  return `rgb(${context.getImageData(0, 0, 1, 1).data.slice(0, 3)})`;
}

function styledCopy(element, above, colours) {
  const style = getComputedStyle(element), copy = element.cloneNode(false), values = {};
  if (style.display === "none" || style.visibility === "hidden") return "";
  for (const name of copy.getAttributeNames()) if (/^(class|style|data-)/.test(name)) copy.removeAttribute(name);
  for (const name of [...INHERITED, ...Object.keys(OWN)]) {
    const value = (values[name] = style.getPropertyValue(name));
    if (value === (OWN[name] ?? above[name])) copy.removeAttribute(name);
    else copy.style.setProperty(name, (colours[value] ??= plainColour(value)));
  }
  if (element.localName === "text" && !element.querySelector("tspan")) {
    copy.setAttribute("textLength", element.getComputedTextLength()); // the page's font will be missing
    copy.setAttribute("lengthAdjust", "spacingAndGlyphs");
  }
  for (const child of element.childNodes) copy.append(child.nodeType === Node.TEXT_NODE ? child.data : styledCopy(child, values, colours));
  return copy;
}

// Each piece of HTML text, such as a legend's, where it stands.
function* copiedTexts(element, origin) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), range = document.createRange();
  while (walker.nextNode()) {
    range.selectNode(walker.currentNode);
    const { left, top, height, width } = range.getBoundingClientRect();
    const { color, fontFamily, fontSize } = getComputedStyle(walker.currentNode.parentNode);
    const place = { x: left - origin.left, y: top - origin.top + 0.76 * height, textLength: width, lengthAdjust: "spacingAndGlyphs" };
    const text = svgElement("text", { ...place, fill: plainColour(color), "font-family": fontFamily, "font-size": fontSize });
    text.textContent = walker.currentNode.data;
    if (width && text.textContent.trim()) yield text;
  }
}

// One SVG of the `drawings` and `texts` as they lie in `frame`.
function snapshot(frame, drawings, texts, background) {
  const origin = frame.getBoundingClientRect(), { width, height } = origin;
  const picture = svgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  picture.append(svgElement("rect", { width, height, fill: plainColour(background) }));
  for (const drawing of drawings) {
    const { left, top, width: shown } = drawing.getBoundingClientRect(), own = getComputedStyle(drawing);
    const copy = shown && styledCopy(drawing, {}, {}), size = { width: parseFloat(own.width), height: parseFloat(own.height) };
    if (!copy) continue;
    for (const [name, value] of Object.entries({ ...size, overflow: "visible" })) copy.setAttribute(name, value);
    const transform = `translate(${left - origin.left} ${top - origin.top}) scale(${shown / size.width})`;
    picture.appendChild(svgElement("g", { transform })).append(copy);
  }
  const legend = texts[0]?.parentNode.offsetHeight; // a zoomed tree runs under it
  if (legend) picture.append(svgElement("rect", { width, height: legend, fill: plainColour(background) }));
  for (const element of texts) picture.append(...copiedTexts(element, origin));
  return picture;
}

// Firefox does not widen a non-scaling stroke when a canvas enlarges a picture, so the SVG is enlarged.
function enlarge(picture) {
  for (const side of ["width", "height"]) picture.setAttribute(side, Math.round(PNG_SCALE * picture.getAttribute(side)));
  for (const line of picture.querySelectorAll("[style*=non-scaling-stroke]")) {
    line.style.strokeWidth = `${PNG_SCALE * parseFloat(line.closest("[style*=stroke-width]").style.strokeWidth)}px`;
  }
}

async function savePicture(picture, name, format) {
  if (format === "png") enlarge(picture);
  const source = new XMLSerializer().serializeToString(picture);
  let file = new Blob([source], { type: "image/svg+xml" });
  if (format === "png") {
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(source)}` });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    file = await new Promise((done) => canvas.toBlob(done));
  }
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: `${name}.${format}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// The clipboard's own interface is missing on a page that is served without HTTPS, as in a class.
function copyText(text) {
  const write = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  const box = document.body.appendChild(Object.assign(document.createElement("textarea"), { value: " ", readOnly: true }));
  box.style.cssText = "position: fixed; opacity: 0";
  box.select(); // Safari copies nothing without a selection
  document.addEventListener("copy", write, { once: true, capture: true });
  document.execCommand("copy");
  box.remove();
}
