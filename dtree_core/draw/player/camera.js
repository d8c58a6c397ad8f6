// Chooses a tree's level of detail, and pans and zooms it. Boxes are scaled, and bands stretched.

const LEVELS = ["bands", "compact", "medium", "boxes"];
const LEGIBLE = 13 / 14; // the scale at which the smallest text is 13 px
const SWOLLEN = 1.3; // a small tree is drawn no larger than this
const MARGIN = { boxes: [6, 4, 6], medium: [6, 4, 12], compact: [6, 4, 12], bands: [16, 16, 18] }; // sides, top, bottom
// Zooming past these ends leads to the next level, where there is one.
const RANGE = { bands: [1, 2.5], compact: [LEGIBLE, 1.5], medium: [LEGIBLE, 1.5], boxes: [LEGIBLE, 4] };
const MAX_STRETCH = { across: 40, down: 4 };

class Camera {
  // `k` is the scale of boxes, or how many panels wide the bands are. `x` and `y` are in pixels.
  constructor(tree) {
    Object.assign(this, { tree, x: 0, y: 0, k: 1, level: null, zoomed: false });
  }

  measure() {
    this.size = [this.tree.clientWidth, this.tree.clientHeight];
    this.natural = Number(getComputedStyle(this.tree).getPropertyValue("--scale"));
    return this.size[0] > 0;
  }

  // The part of the panel that a level may fill, as [left, top, right, bottom].
  room(level = this.level) {
    const [side, top, bottom] = MARGIN[level].map((pixels) => pixels * this.natural);
    return [side, top, this.size[0] - side, this.size[1] - bottom];
  }

  // How many pixels to a unit, across and down, would fill the room.
  filling(level) {
    const room = this.room(level), { box } = this.layers[level];
    return [0, 1].map((axis) => (room[axis + 2] - room[axis]) / (box[axis + 2] - box[axis]));
  }

  fitting(level) {
    return Math.min(...this.filling(level)) / this.natural;
  }

  get scale() {
    if (this.level !== "bands") return [this.k * this.natural, this.k * this.natural];
    const [across, down] = this.filling("bands");
    return [across * this.k, down * Math.min(Math.sqrt(this.k), MAX_STRETCH.down)];
  }

  get showsAll() {
    return this.level === "bands" || (this.layers[this.level].scene.is_whole && this.k <= this.fitting(this.level) + 0.01);
  }

  // Unless the user has zoomed, take the richest level at which the whole tree is legible.
  look(layers, isFinished) {
    this.layers = layers;
    if (this.zoomed && layers[this.level]) return;
    const fits = (level) => layers[level]?.scene.is_whole && this.fitting(level) >= LEGIBLE;
    const level = ["boxes", "medium", "compact"].find(fits) ?? "bands";
    // A finished tree gets a taller panel, but does not swell to fill it.
    const most = isFinished && level === this.level && this.wasGrowing ? Math.max(1, this.k) : SWOLLEN;
    this.wasGrowing = !isFinished || (this.wasGrowing && level === this.level);
    Object.assign(this, { level, zoomed: false, k: level === "bands" ? 1 : Math.min(this.fitting(level), most) });
  }

  // Centre a tree that fits, and then move as little as brings the focus into view.
  aim(focus) {
    const room = this.room(), { box } = this.layers[this.level], scale = this.scale;
    [this.x, this.y] = [this.x, this.y].map((offset, axis) => {
      const range = (bounds) => [room[axis] - bounds[axis] * scale[axis], room[axis + 2] - bounds[axis + 2] * scale[axis]];
      const [start, end] = range(box);
      if (start <= end + 1) offset = axis ? start : (start + end) / 2;
      else offset = Math.min(start, Math.max(end, offset));
      if (!focus) return offset;
      const [low, high] = range(focus);
      if (low > high) return axis ? low : (low + high) / 2;
      return Math.min(high, Math.max(low, offset));
    });
  }

  // The level and scale that a zoom leads to. `has(level)` says whether a level draws the place.
  zoom(factor, has) {
    const inwards = factor > 1, k = this.k * factor, [least, most] = RANGE[this.level];
    const further = inwards ? LEVELS.slice(LEVELS.indexOf(this.level) + 1) : LEVELS.slice(0, LEVELS.indexOf(this.level)).reverse();
    const next = further.find((level) => this.layers[level] && has(level));
    this.zoomed = true;
    if (next && (inwards ? k > most : k < least)) {
      this.level = next;
      this.k = inwards || next === "bands" ? 1 : SWOLLEN;
    } else {
      this.k = Math.max(least, Math.min(k, this.level === "bands" ? MAX_STRETCH.across : most));
    }
  }

  // Where a node of the current level is in the panel.
  place(node) {
    const [across, down] = this.scale;
    return [this.x + node.x * across, this.y + node.y * down];
  }

  // Move so that a point of the scene lies at a place in the panel.
  pin(point, [x, y]) {
    const [across, down] = this.scale;
    Object.assign(this, { x: x - point.x * across, y: y - point.y * down });
  }
}
