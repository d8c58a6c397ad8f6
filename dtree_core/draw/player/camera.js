// Pans and zooms the tree. It follows the current node rather than shrink the text.

const MARGIN = { side: 10, bottom: 10, buttons: 18 };
const READABLE = 13 / 14; // the scale at which the smallest text is 13 px
const SNUG = 0.7;
const OVERVIEW = 0.4; // a finished tree that would be smaller than this is not shrunk at all

class Camera {
  constructor(svg) {
    Object.assign(this, { svg, group: svg.querySelector(".camera"), x: 0, y: 0, k: 1 });
    this.chosen = null; // the scale that the user zoomed to
    this.whole = false;
    svg.onpointerdown = (event) => this.drag(event);
    svg.onwheel = (event) => {
      event.preventDefault();
      const { left, top } = svg.getBoundingClientRect();
      this.zoom(Math.exp(-event.deltaY / 600), event.clientX - left, event.clientY - top, false);
    };
    new ResizeObserver(() => this.measure() && this.aim()).observe(svg);
  }

  measure() {
    this.size = [this.svg.clientWidth, this.svg.clientHeight];
    this.top = this.svg.nextElementSibling.offsetHeight + 5; // under the legend
    this.natural = Number(getComputedStyle(this.svg).getPropertyValue("--scale"));
    return this.size[0];
  }

  // All are [left, top, right, bottom]. With no focus, the whole tree is shown, or else its root.
  look(box, focus, root) {
    const resized = !focus !== !this.focus;
    Object.assign(this, { box, focus, root });
    if (resized) this.measure();
    this.aim();
  }

  aim() {
    if (!this.box || !this.size?.[0]) return;
    const [left, top, right, bottom] = this.box;
    const [width, height] = this.size;
    const fit = Math.min(
      (width - 2 * MARGIN.side) / (right - left),
      (height - this.top - MARGIN.bottom - (this.focus ? 0 : MARGIN.buttons)) / (bottom - top),
    );
    const { natural } = this;
    const whole = this.whole || (!this.focus && !this.chosen && fit >= OVERVIEW);
    // A finished tree gets a taller panel, but does not swell to fill it.
    const most = !this.focus && this.placed ? Math.max(natural, this.k) : 1.3 * natural;
    // In a narrow panel, the current node's children matter more than the size of their text.
    const snug = this.focus ? Math.max(SNUG, (width - 2 * MARGIN.side) / (this.focus[2] - this.focus[0])) : natural;
    const k = whole || fit >= READABLE * natural ? Math.min(fit, most) : Math.min(natural, snug);
    this.rescale(whole ? k : (this.chosen ?? k), width / 2, height / 2);
    const focus = whole ? this.box : (this.focus ?? this.root);
    this.x = this.slide(this.x, MARGIN.side, width - MARGIN.side, 0, focus);
    this.y = this.slide(this.y, this.top, height - MARGIN.bottom, 1, focus);
    this.apply(this.placed);
    this.placed = true;
  }

  // Along one axis: centre a tree that fits, then move as little as brings the focus into view.
  slide(offset, near, far, axis, focus) {
    const range = (box) => [near - box[axis] * this.k, far - box[axis + 2] * this.k];
    const [start, end] = range(this.box);
    const [low, high] = range(focus);
    if (start <= end + 1) offset = axis ? start : (start + end) / 2;
    else offset = Math.min(start, Math.max(end, offset));
    if (low > high) return axis ? low : (low + high) / 2;
    const lost = !this.placed || offset < low - (far - near) / 2 || offset > high + (far - near) / 2;
    // After a jump, show the way in: ancestors above, and neighbours on both sides.
    if (lost && start > end + 1) offset = Math.min(start, Math.max(end, axis ? high : (low + high) / 2));
    return Math.min(high, Math.max(low, offset));
  }

  // Keep a node where it is on screen, though a new layout has moved it.
  shift(dx, dy) {
    this.x -= dx * this.k;
    this.y -= dy * this.k;
    this.apply(false);
    this.svg.getBoundingClientRect(); // so that the next move glides from here
  }

  rescale(k, x, y) {
    this.x = x - ((x - this.x) * k) / this.k;
    this.y = y - ((y - this.y) * k) / this.k;
    this.k = k;
  }

  zoom(factor, x = this.size[0] / 2, y = this.size[1] / 2, glide = true) {
    this.rescale(Math.min(5, Math.max(0.02, this.k * factor)), x, y);
    this.chosen = this.k;
    this.showWhole(false);
    this.apply(glide);
  }

  // Fit the whole tree, or go back to following the current node.
  fit() {
    this.chosen = null;
    this.showWhole(!this.whole);
    this.aim();
  }

  showWhole(whole) {
    this.whole = whole;
    this.svg.parentNode.querySelector("[data-do=fit]").ariaPressed = whole;
  }

  drag(down) {
    const { x, y } = this;
    this.dragged = false;
    this.svg.onpointermove = (event) => {
      const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY];
      if (!event.buttons || (!this.dragged && Math.hypot(dx, dy) < 4)) return;
      this.svg.setPointerCapture(event.pointerId);
      Object.assign(this, { dragged: true, x: x + dx, y: y + dy });
      this.apply(false);
    };
    this.svg.onpointerup = () => (this.svg.onpointermove = null);
  }

  apply(glide) {
    this.group.classList.toggle("glide", Boolean(glide));
    this.group.style.transform = `translate(${this.x}px, ${this.y}px) scale(${this.k})`;
  }
}
