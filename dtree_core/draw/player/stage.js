// One tree's panel: its layers, its camera, and the overview that shows where the boxes lie.

const OVERVIEW = [132, 66]; // its bands' width and height
const NEAR = 24; // pixels from a click to a node of the bands
const DRAG = 4; // pixels by which a press moves before it is no click

class Stage {
  constructor(tree) {
    const [boxes, bands] = [...tree.querySelectorAll(".plane")].map((plane) => new Layer(plane));
    Object.assign(this, { tree, boxes, bands, camera: new Camera(tree), folded: new Set() });
    tree.onpointerdown = (event) => this.drag(event);
    tree.onwheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 400), this.pointer(event));
    };
    new ResizeObserver(() => this.frame && this.camera.measure() && this.draw()).observe(tree);
  }

  get layer() {
    return this.camera.level === "bands" ? this.bands : this.boxes;
  }

  show(frame) {
    const resized = frame.is_finished !== this.frame?.is_finished;
    if (frame.legend !== this.frame?.legend) this.tree.parentNode.querySelector(".keys").innerHTML = frame.legend;
    this.frame = frame;
    // Arriving inside a folded subtree unfolds it.
    for (let node = this.layer.nodes.get(frame.node); node && !frame.is_finished; node = node.parent) {
      this.folded.delete(node.id);
    }
    if (resized ? this.camera.measure() : this.camera.size[0]) this.draw(true);
  }

  draw(glide = false) {
    const { camera, frame } = this, before = camera.level;
    const old = before && this.layer.nodes, oldName = before && this.layer.name;
    camera.look(frame.layers, frame.is_finished);
    this.load();
    const isSame = camera.level === before && this.layer.name === oldName;
    if (camera.level === before && !isSame) this.keepInPlace(old);
    camera.aim(frame.layers[camera.level].focus);
    this.apply(glide && isSame);
  }

  load() {
    const { layers, step, node } = this.frame, { name, scene, overlay, behind } = layers[this.camera.level];
    this.layer.load(name, scene);
    this.layer.reveal(step, this.folded);
    this.layer.highlight(this.layer.nodes.get(node)?.state === "hidden" ? "" : overlay, behind);
  }

  // Another part of a large tree has its own layout. A node that is in both stays where it was.
  keepInPlace(old) {
    let node = this.layer.nodes.get(this.frame.node);
    while (node && !old.has(node.id)) node = node.parent;
    if (node) this.camera.pin(node, this.camera.place(old.get(node.id)));
  }

  apply(glide) {
    const { camera, tree, layer } = this, { level, x, y, natural } = camera, [across, down] = camera.scale;
    tree.dataset.level = level;
    tree.parentNode.classList.toggle("banded", level === "bands" && !layer.plane.classList.contains("relabelled"));
    tree.parentNode.classList.toggle("fitted", !camera.zoomed);
    tree.classList.toggle("zoomed", camera.zoomed);
    tree.classList.toggle("partial", !camera.showsAll);
    layer.plane.classList.toggle("glide", glide && camera.zoomed);
    layer.plane.style.transform = `translate(${x}px, ${y}px) scale(${level === "bands" ? natural : across})`;
    if (level === "bands") {
      const [, , width, height] = camera.layers.bands.box;
      layer.stretch((width * across) / natural, (height * down) / natural);
    } else if (!camera.showsAll) this.showOverview();
  }

  // The bands in a corner, with a frame around the nodes that are in view.
  showOverview() {
    const { bands } = this, { name, scene, box } = this.frame.layers.bands;
    bands.load(name, scene);
    bands.reveal(this.frame.step, this.folded);
    bands.stretch(...OVERVIEW);
    bands.plane.style.transform = "";
    const seen = this.boxes.shown.filter((node) => this.isInView(node)).map(({ id }) => bands.nodes.get(id)).filter(Boolean);
    const xs = seen.map(({ x }) => (100 * x) / box[2]), ys = seen.map(({ y }) => (100 * y) / box[3]);
    const sides = [Math.min(...ys), 100 - Math.max(...xs), 100 - Math.max(...ys), Math.min(...xs)];
    Object.assign(bands.plane.querySelector(".in-view"), { hidden: !seen.length }).style.inset = sides.map((side) => `${side}%`).join(" ");
  }

  pointer({ clientX, clientY }) {
    const { left, top } = this.tree.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  nearest([x, y]) {
    const away = (node) => Math.hypot(...this.camera.place(node).map((at, axis) => at - [x, y][axis]));
    const node = this.layer.shown.reduce((a, b) => (away(b) < away(a) ? b : a));
    return { node, away: away(node) };
  }

  // The node that was clicked, if any.
  nodeAt(event) {
    const id = event.target.closest("[data-node]:not(.twig, .band, .edge)")?.dataset.node;
    if (id || this.layer === this.boxes) return this.layer.nodes.get(Number(id));
    const { node, away } = this.nearest(this.pointer(event));
    return away < NEAR ? node : undefined;
  }

  isInView(node) {
    return this.camera.place(node).every((at, axis) => at > -40 && at < this.camera.size[axis] + 20);
  }

  // Around a place in the panel. By default that is the current node or the root, if it is in view.
  zoom(factor, at) {
    const { camera } = this, before = camera.level, [across, down] = camera.scale;
    const current = this.layer.nodes.get(this.frame.node) ?? this.layer.shown[0];
    if (!at && !this.isInView(current)) at = camera.size.map((length) => length / 2);
    const node = at ? this.nearest(at).node : current;
    const place = camera.place(node), [x, y] = at ?? place;
    const point = { x: (x - camera.x) / across, y: (y - camera.y) / down };
    camera.zoom(factor, (level) => level === "bands" || camera.layers[level].scene.nodes.some(([id]) => id === node.id));
    this.load();
    if (camera.level === before) camera.pin(point, [x, y]);
    else camera.pin(this.layer.nodes.get(node.id) ?? this.layer.shown[0], place);
    camera.aim(at ? null : camera.layers[camera.level].focus);
    this.apply(false);
  }

  fit() {
    this.camera.zoomed = false;
    this.draw();
  }

  // Only a tree that is zoomed can be dragged, so that a swipe on a phone scrolls the page.
  drag(down) {
    const { camera, tree } = this, { x, y } = camera;
    this.dragged = false;
    tree.onpointermove = (event) => {
      const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY];
      if (!event.buttons || !camera.zoomed || (!this.dragged && Math.hypot(dx, dy) < DRAG)) return;
      tree.setPointerCapture(event.pointerId);
      this.dragged = true;
      Object.assign(camera, { x: x + dx, y: y + dy });
      this.apply(false);
    };
    tree.onpointerup = () => (tree.onpointermove = null);
  }

  fold(id) {
    if (!this.folded.delete(id)) this.folded.add(id);
    this.draw();
  }
}
