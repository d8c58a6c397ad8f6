// Shows the frames that Python rendered, and asks for more before it runs out. See messages.py.

const RESERVE = { calm: [1, 1], brisk: [4, 16] }; // frames to have in hand, behind and ahead
const BRISK_MS = 600; // between steps
const MAX_FRAMES = 400, MAX_SCENES = 60;
const STEP_MS = 1600, IDLE_MS = 250, DOCKED_IDLE_MS = 100, RETRY_MS = 3000, COPIED_MS = 1200;
const SMALLEST_TYPE = 13;
const ONE_NUMBER = /^\D*?([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\D*$/i; // as in "<=5.5" or "6cm"

class Player {
  // Its host sets `link`: `ask(request)` fetches frames, and `report(position)` says where it rests.
  constructor(root) {
    Object.assign(this, { root, speed: 1, pace: "calm", tabs: {}, opened: new Set() });
    root.onclick = (event) => this.click(event);
    explainTerms(root);
    new ResizeObserver(() => this.frame?.moves && this.fitStory()).observe(root);
    root.onkeydown = (event) => {
      if (event.key === "Enter" && event.target.matches("tr[data-go], [data-opens]")) this.click(event);
    };
  }

  receive(data) {
    if (data.id !== this.id) this.load(data);
    for (const [name, scene] of Object.entries(data.scenes)) {
      this.scenes.delete(name);
      this.scenes.set(name, scene);
    }
    for (const [key, frame] of Object.entries(data.frames)) this.keep(key, frame);
    for (const name of this.scenes.keys()) if (this.scenes.size > MAX_SCENES) this.scenes.delete(name);
    for (const key of this.frames.keys()) if (this.frames.size > MAX_FRAMES) this.frames.delete(key);
    if (data.ticket === this.asked?.ticket) this.asked = null;
    this.wanted = data.show ?? data.found?.[this.wanted] ?? this.wanted;
    this.advance();
  }

  // A frame whose scenes were thought to be here already, and are not, is asked for again.
  keep(key, frame) {
    const stages = frame.stages.map((stage) => {
      const layers = Object.entries(stage.layers).map(([level, layer]) => [level, { ...layer, scene: this.scenes.get(layer.name) }]);
      return { ...stage, layers: Object.fromEntries(layers) };
    });
    if (stages.some(({ layers }) => Object.values(layers).some(({ scene }) => !scene))) return;
    this.frames.delete(key);
    this.frames.set(key, { ...frame, key, stages });
  }

  get has() {
    return [...this.scenes.keys()];
  }

  load(data) {
    this.pause();
    clearTimeout(this.idle);
    this.root.innerHTML = data.shell;
    Object.assign(this, { id: data.id, first: data.first, last: data.last, by: data.by, wanted: data.at ?? data.start, docked: data.docked });
    Object.assign(this, { frames: new Map(), scenes: new Map(), frame: null, presses: 0, pace: "calm", asked: null, html: {} });
    this.tabs.story = null;
    this.stages = [...this.root.querySelectorAll(".tree")].map((tree) => new Stage(tree));
    this.root.classList.toggle("alone", this.last === undefined);
    this.root.classList.toggle("pruning", this.first > 0 && !data.layout);
    this.root.dataset.layout = data.layout ?? "";
    this.root.classList.toggle("docked", Boolean(this.docked));
    this.root.classList.toggle("projected", this.isProjected && this.last !== undefined);
    this.press("fullScreen", this.isProjected);
    this.press("ask", Boolean(this.asking));
    if (this.last !== undefined) this.wire();
  }

  wire() {
    const scrubber = this.$(".scrubber input");
    scrubber.oninput = () => this.go(scrubber.value, true);
    scrubber.onchange = () => this.go(scrubber.value);
    for (const select of this.root.querySelectorAll("[data-set]")) {
      select.value = this[select.dataset.set];
      select.onchange = () => {
        this[select.dataset.set] = select.value;
        this.advance();
        this.report();
      };
    }
    const chart = this.$("[data-slot=chart]");
    if (!chart) return;
    chart.onpointerdown = (event) => {
      if (!event.target.closest(".chart")) return;
      this.$("[data-try]").value = ""; // or leaving the box would undo this choice
      chart.setPointerCapture(event.pointerId);
      this.pick(event);
    };
    chart.onpointermove = (event) => chart.hasPointerCapture(event.pointerId) && this.pick(event);
    chart.oninput = () => this.pause();
    chart.onchange = ({ target }) => this.tryThreshold(target); // on Enter, and on leaving the box
  }

  tryThreshold(box) {
    const typed = box.value.normalize("NFKC").replace(/\s/g, "").replaceAll("−", "-").replace(/[,。]/g, ".");
    const number = typed.match(ONE_NUMBER)?.[1];
    if (number) this.go(`${box.dataset.try}~${number}`);
    else if (typed) {
      Object.assign(box, { value: "", placeholder: box.dataset.hint });
      this.$(".announce")?.replaceChildren(box.dataset.hint);
    }
  }

  $(selector) {
    return this.root.querySelector(selector);
  }

  go(key, dragging = false) {
    Object.assign(this, { wanted: key, presses: 0, dragging, pace: "calm" });
    this.advance();
  }

  // Move as far towards what was asked for as the frames in hand allow. No press is lost.
  advance() {
    let frame = this.frame;
    while (this.wanted ? this.frames.has(this.wanted) : this.presses && frame) {
      if (this.wanted) [frame, this.wanted] = [this.frames.get(this.wanted), null];
      else {
        this.wanted = frame.moves[this.by][Number(this.presses > 0)];
        this.presses = this.wanted ? this.presses - Math.sign(this.presses) : 0;
      }
    }
    if (frame && frame.key !== this.frame?.key) this.show(frame);
    if (this.wanted) this.ask(this.wanted, true);
    else if (this.frame?.moves && !this.dragging && this.runningLow()) this.ask(this.frame.key);
    this.root.ariaBusy = Boolean(this.wanted);
  }

  runningLow() {
    return RESERVE[this.pace].some((n, direction) => {
      let key = this.frame.key;
      while (key && n-- && this.frames.has(key)) key = this.frames.get(key).moves[this.by][direction];
      return key && n >= 0;
    });
  }

  // One request at a time. Someone is waiting for an urgent one, so it asks for less.
  ask(key, urgent = false) {
    if (this.asked && Date.now() - this.asked.ticket < RETRY_MS) return;
    this.asked = { id: this.id, key, by: this.by, reach: urgent && !this.presses ? "here" : this.pace, ticket: Date.now(), has: this.has };
    this.link.ask(this.asked);
  }

  show(frame) {
    this.frame = frame;
    for (const [slot, html] of Object.entries(frame.slots)) {
      if (html !== this.html[slot]) this.$(`[data-slot=${slot}]`).innerHTML = this.html[slot] = html;
    }
    this.root.classList.toggle("finished", frame.stages[0].is_finished);
    this.root.classList.toggle("broad", frame.stages[0].is_broad);
    this.mask(this.asking && this.$(".question"));
    this.root.dataset.step = frame.step;
    this.root.dataset.address = frame.key;
    if (!frame.moves) return;
    this.opened.clear();
    this.$(".tip").hidden = true;
    this.showTabs();
    this.fitStory();
    this.$(".scrubber input").value = frame.step;
    this.$(".scrubber").style.setProperty("--at", (frame.step - this.first) / (this.last - this.first || 1));
    const row = this.$(".scores .scroll tr.current");
    if (row) requestAnimationFrame(() => row.isConnected && this.centre(row));
    clearTimeout(this.idle);
    this.idle = setTimeout(() => this.report(), this.docked ? DOCKED_IDLE_MS : IDLE_MS);
  }

  // While the class is asked, the scores are hidden, and the tree does not give the answer away.
  mask(masked) {
    const { kind, stages } = this.frame;
    this.masked = this.root.dataset.masked = masked ? kind : "";
    const earlier = this.masked === "split";
    stages.forEach((stage, i) => this.stages[i].show({ ...stage, step: stage.step - earlier }));
    const said = [...this.root.querySelectorAll(masked ? ".question" : ".headline, .said")];
    this.$(".announce")?.replaceChildren(said.map((line) => line.textContent).join(" "));
  }

  // A long sentence or formula gets smaller type. If it still scrolls, its deciding line is in sight.
  fitStory() {
    const [headline, detail] = [this.$(".story .headline"), this.$(".story .detail")];
    if (!detail) return;
    shrinkToFit(headline, 15);
    shrinkToFit(detail, SMALLEST_TYPE);
    const deciding = detail.querySelector(".working:not([hidden]) .strong");
    if (deciding) detail.scrollTop = deciding.offsetTop + deciding.offsetHeight - detail.clientHeight;
  }

  centre(row) {
    const list = row.closest(".scroll");
    if (row.offsetTop + row.offsetHeight <= list.clientHeight) return; // in sight already
    list.scrollTop = row.offsetTop - Math.max(list.clientHeight - row.offsetHeight, 0) / 2;
  }

  report(act) {
    this.idle = clearTimeout(this.idle);
    this.link.report({ id: this.id, key: this.frame.key, by: this.by, act });
  }

  // A panel shows the pane that the user chose if this frame has it, and otherwise its first.
  showTabs() {
    for (const panel of this.root.querySelectorAll("[data-tabs]")) {
      const panes = [...panel.querySelectorAll("[data-pane]")];
      const names = panes.filter((pane) => pane.firstChild).map((pane) => pane.dataset.pane);
      const chosen = this.tabs[panel.dataset.tabs];
      const shown = names.includes(chosen) ? chosen : names[0];
      for (const pane of panes) pane.hidden = pane.dataset.pane !== shown;
      for (const tab of panel.querySelectorAll("[data-tab]")) {
        tab.hidden = !names.includes(tab.dataset.tab);
        tab.ariaPressed = tab.dataset.tab === shown;
      }
    }
    for (const line of this.root.querySelectorAll("[data-line]")) {
      line.classList.toggle("opened", this.opened.has(line.dataset.line));
    }
  }

  clickTree(stage, event) {
    const node = !stage.dragged && stage.nodeAt(event);
    if (node && event.target.closest(".fold")) stage.fold(node.id);
    else if (node && this.frame.moves && this.stages.length === 1 && node.go < Infinity) this.go(String(node.go));
  }

  // The picture in a panel: the tree with its legend, or a chart.
  save(panel, format) {
    const chart = panel.querySelector(".pane:not([hidden]) .chart");
    const drawings = chart ? [chart] : panel.querySelectorAll(".plane > svg");
    const picture = snapshot(chart ?? panel, drawings, panel.querySelectorAll(".keys, .yes-left"), getComputedStyle(panel).backgroundColor);
    savePicture(picture, `${chart ? "chart" : "tree"}${this.frame.moves ? `-${this.frame.key}` : ""}`, format);
  }

  copyLatex(button) {
    copyText(button.closest(".panel").querySelector("[data-latex]:not([hidden])").dataset.latex);
    button.textContent = button.dataset.copied;
    setTimeout(() => (button.textContent = "LaTeX"), COPIED_MS);
  }

  // Full screen is the whole page's, since the charts and the lesson lie outside the player.
  // An iPhone has none, and gets the same layout in its window.
  project(isOn) {
    const page = document.documentElement;
    page.classList.toggle("projector", isOn);
    this.root.classList.toggle("projected", isOn);
    this.press("fullScreen", isOn);
    if (isOn && !document.fullscreenElement) page.requestFullscreen?.().catch(() => {});
    if (!isOn && document.fullscreenElement) document.exitFullscreen();
  }

  get isProjected() {
    return document.documentElement.classList.contains("projector");
  }

  click(event) {
    const { target } = event;
    const data = (name) => target.closest(`[data-${name}]`)?.dataset[name];
    const stage = this.stages.find(({ tree }) => target.closest(".stage")?.contains(tree));
    if (target.closest(".tree")) this.clickTree(stage, event);
    else if (data("do")) this.act(data("do"), stage);
    else if (data("act")) this.report(data("act"));
    else if (data("save")) this.save(target.closest(".panel"), data("save"));
    else if (data("copied")) this.copyLatex(target);
    else if (data("go")) this.go(data("go"));
    else if (data("tab")) {
      const first = target.parentNode.querySelector(":not([hidden])") === target;
      this.tabs[data("tabs")] = first || target.ariaPressed === "true" ? null : data("tab");
      this.showTabs();
      this.fitStory();
    } else if (data("opens")) {
      if (!this.opened.delete(data("opens"))) this.opened = new Set([data("opens")]);
      this.showTabs();
      for (const line of this.root.querySelectorAll(".opened")) line.scrollIntoView({ block: "nearest" });
    }
  }

  // Go to the threshold nearest to the pointer.
  pick({ clientX }) {
    const chart = this.$("[data-stops]");
    if (!chart) return;
    const { x } = new DOMPoint(clientX).matrixTransform(chart.getScreenCTM().inverse());
    const nearer = (a, b) => (Math.abs(b[0] - x) < Math.abs(a[0] - x) ? b : a);
    this.go(`${chart.dataset.number}.${JSON.parse(chart.dataset.stops).reduce(nearer)[1]}`);
  }

  act(action, stage) {
    const move = (by) => {
      if (by > 0 && this.masked && !this.wanted) {
        this.mask(false);
        return this.fitStory();
      }
      this.pace = Date.now() - this.moved < BRISK_MS ? "brisk" : "calm";
      this.moved = Date.now();
      this.presses += by;
      this.dragging = false;
      this.advance();
    };
    const playing = this.timer;
    if (["next", "back", "start", "end", "play"].includes(action)) this.pause();
    ({
      next: () => move(1),
      back: () => move(-1),
      start: () => this.go(String(this.first)),
      end: () => this.go(String(this.last)),
      play: () => playing || this.play(move),
      zoomIn: () => stage.zoom(1.6),
      zoomOut: () => stage.zoom(1 / 1.6),
      fit: () => stage.fit(),
      ask: () => {
        this.press("ask", (this.asking = !this.asking));
        this.mask(this.asking && this.$(".question"));
      },
      fullScreen: () => this.project(!this.isProjected),
    })[action]();
  }

  play(move) {
    const tick = () => {
      if (!this.wanted) move(1);
      if (!this.wanted && this.frame.step === this.last) this.pause();
      else this.timer = setTimeout(tick, STEP_MS / this.speed);
    };
    this.press("play", true);
    if (this.frame.step !== this.last) return tick();
    this.go(String(this.first));
    this.timer = setTimeout(tick, STEP_MS / this.speed);
  }

  pause() {
    this.timer = clearTimeout(this.timer);
    this.press("play", false);
  }

  press(action, pressed) {
    this.$(`[data-do=${action}]`)?.setAttribute("aria-pressed", pressed);
  }

  leave() {
    this.pause();
    clearTimeout(this.idle);
  }
}
