// Reveals a tree that is already laid out. Each node carries the steps at which it changes.

class Stage {
  constructor(svg) {
    this.layer = svg.querySelector("[data-slot=scene]");
    this.camera = new Camera(svg);
    this.nodes = new Map();
    this.folded = new Set();
  }

  // With "fit" on, an overview gives way to the tree behind it.
  show(frame) {
    const behind = this.camera.whole && frame.behind;
    const [name, scene] = behind ? [frame.whole, behind] : [frame.scene, frame.picture];
    if (name !== this.name) this.swap(scene, frame.node);
    this.name = name;
    // Arriving inside a folded subtree unfolds it.
    for (let node = this.nodes.get(String(frame.node)); node && frame.focus; node = node.parent) {
      this.folded.delete(node.id);
    }
    this.frame = frame;
    this.reveal();
    this.camera.look(scene.box, frame.focus, scene.root);
  }

  swap(scene, current) {
    const old = this.nodes;
    this.layer.innerHTML = scene.svg;
    this.nodes = new Map();
    const edges = new Map([...this.layer.querySelectorAll(".edge")].map((e) => [e.dataset.edge, e]));
    for (const element of this.layer.querySelectorAll(".node")) {
      const { node: id, parent, born, done, cut, gone } = element.dataset;
      const { e: x, f: y } = element.transform.baseVal[0].matrix;
      const times = { born: +born, done: +done, cut: +cut, gone: +gone };
      const links = { edge: edges.get(id), parent: this.nodes.get(parent) };
      this.nodes.set(id, { id, element, x, y, ...times, ...links });
    }
    let anchor = this.nodes.get(String(current));
    while (anchor && !old.has(anchor.id)) anchor = anchor.parent;
    if (anchor) this.camera.shift(anchor.x - old.get(anchor.id).x, anchor.y - old.get(anchor.id).y);
  }

  reveal() {
    const { step } = this.frame;
    for (const node of this.nodes.values()) {
      node.hidden = step < node.born || node.parent?.hidden || this.folded.has(node.parent?.id);
      const face = step >= node.cut && !(step >= node.gone && node.gone <= node.cut) ? "cut"
        : step >= node.done ? "done" : "waiting";
      const marks = (step >= node.gone ? " ghost" : "") + (this.folded.has(node.id) ? " folded" : "");
      const state = node.hidden ? "hidden" : face + marks;
      if (state === node.state) continue;
      node.state = node.element.dataset.state = state;
      if (node.edge) node.edge.dataset.state = state;
    }
    const hidden = this.nodes.get(String(this.frame.node))?.hidden;
    const elsewhere = this.name !== this.frame.scene; // the overlay is drawn for that one layout
    this.layer.nextElementSibling.style.display = hidden || elsewhere ? "none" : "";
  }

  fit() {
    this.camera.fit();
    this.show(this.frame);
  }

  fold(id) {
    if (!this.folded.delete(id)) this.folded.add(id);
    this.reveal();
  }
}
