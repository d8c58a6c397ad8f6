// One scene on screen. It is already laid out, and each node knows the steps at which it changes.

const BUNDLE = 200; // twigs that are drawn again when one of them changes
const MAX_FADING = 500; // nodes; more would make a cut stutter

class Layer {
  constructor(plane) {
    this.plane = plane;
    [this.behind, this.svg, this.overlay] = plane.querySelectorAll("svg");
    this.nodes = new Map();
  }

  load(name, scene) {
    if (name === this.name) return;
    Object.assign(this, { name, nodes: new Map(), size: "" });
    this.svg.innerHTML = scene.svg;
    this.svg.classList.toggle("fading", scene.nodes.length <= MAX_FADING);
    for (const [id, parent, x, y, ...steps] of scene.nodes) {
      const [born, done, cut, gone, go] = steps.map((step) => step ?? Infinity);
      this.nodes.set(id, { id, parent: this.nodes.get(parent), x, y, born, done, cut, gone, go, elements: [] });
    }
    for (const element of this.svg.querySelectorAll("[data-node]")) {
      this.nodes.get(Number(element.dataset.node)).elements.push(element);
    }
    for (let start = 0; start < scene.twigs.length; start += BUNDLE) {
      const bundle = { group: this.svg.firstElementChild.appendChild(svgElement("g", {})), twigs: [] };
      for (const [id, colour, path, asLeaf] of scene.twigs.slice(start, start + BUNDLE)) {
        bundle.twigs.push({ node: Object.assign(this.nodes.get(id), { bundle }), colour, path, asLeaf });
      }
    }
  }

  // One path for all of a bundle's twigs that look alike, and one for the dots at their ends.
  join({ group, twigs }) {
    const lines = {}, dots = {};
    for (const { node, colour, path, asLeaf } of twigs) {
      const [face, ...marks] = node.state.split(" ");
      if (face === "hidden") continue;
      const stroke = marks.includes("ghost") ? "var(--rule)" : colour;
      (lines[stroke] ??= []).push(path);
      if (asLeaf.includes(face)) (dots[stroke] ??= []).push(`M${node.x} ${node.y}h.01`);
    }
    const paths = (byStroke, kind) => Object.entries(byStroke)
      .map(([stroke, parts]) => svgElement("path", { class: kind, style: `stroke: ${stroke}`, d: parts.join("") }));
    group.replaceChildren(...paths(lines, "twig"), ...paths(dots, "twig ends"));
  }

  reveal(step, folded) {
    const changed = new Set();
    for (const node of this.nodes.values()) {
      const hidden = step < node.born || node.parent?.state === "hidden" || folded.has(node.parent?.id);
      const face = node.cut <= step && node.cut < node.gone ? "cut" : step >= node.done ? "done" : "waiting";
      const ghost = step >= node.gone;
      const state = hidden ? "hidden" : face + (ghost ? " ghost" : "") + (folded.has(node.id) ? " folded" : "");
      if (state === node.state) continue;
      node.state = state;
      if (node.bundle) changed.add(node.bundle);
      for (const element of node.elements) {
        element.dataset.state = state;
        element.classList.toggle("ghost", ghost);
      }
    }
    for (const bundle of changed) this.join(bundle);
  }

  highlight(svg, behind) {
    if (behind !== this.litBehind) this.behind.innerHTML = this.litBehind = behind;
    if (svg === this.lit) return;
    this.overlay.innerHTML = this.lit = svg;
    this.plane.classList.toggle("relabelled", Boolean(this.overlay.querySelector(".passed-label")));
  }

  // Stretch the bands, and show the labels for which there is then room.
  stretch(width, height) {
    const size = `${width} ${height}`, resized = size !== this.size;
    this.size = size;
    Object.assign(this.plane.style, { width: `${width}px`, height: `${height}px` });
    for (const label of (resized ? this.plane : this.overlay).querySelectorAll("[data-needs]")) {
      const [across, down] = label.dataset.needs.split(" ");
      label.classList.toggle("crowded", across > width || down > height);
    }
  }

  get shown() {
    return [...this.nodes.values()].filter((node) => node.state !== "hidden");
  }
}
