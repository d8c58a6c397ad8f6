// The view in which a student chooses each split before its scores are shown.

// `made` has the place of the split chosen at each node so far, and `picked` the one selected now.
const NO_CHOICES = { made: [], picked: null, isShown: false, isHandedOver: false };
const BUTTONS_WIDTH = 520; // pixels; features whose buttons would need more go in a select box

class ChooseView {
  constructor(recording, progress) {
    Object.assign(this, { recording, progress, player: new Player(byId("tree")) });
    byId("choose-feature").onchange = ({ target }) => this.pickFeature(target.value);
    byId("choose-cut").onchange = ({ target }) => this.change({ picked: Number(target.value) });
    byId("split").onclick = () => this.reveal();
    byId("next").onclick = () => this.goOn();
    byId("undo").onclick = () => this.undo();
    byId("restart").onclick = () => this.restart();
    byId("finish").onclick = () => this.change({ ...NO_CHOICES, made: this.marked, isHandedOver: true });
  }

  get state() {
    return this.progress.state.choose;
  }

  // The node to split next, if there is one.
  get node() {
    return this.state.isHandedOver ? undefined : this.recording.choose[this.state.made.length];
  }

  // The choices that have been marked, with the one on screen.
  get marked() {
    const { made, picked, isShown } = this.state;
    return isShown ? [...made, picked] : made;
  }

  get hasBegun() {
    return this.marked.length > 0 || this.state.isHandedOver;
  }

  change(changes) {
    this.progress.change({ choose: { ...this.state, ...changes } });
  }

  pickFeature(place) {
    this.change({ picked: middleSplit(this.node.features[place]) });
  }

  reveal() {
    this.change({ picked: this.picked, isShown: true });
    byId("next").focus();
  }

  goOn() {
    this.change({ ...NO_CHOICES, made: this.marked });
    document.querySelector("#choose .toolbar :is(button, select):enabled:not([hidden], [hidden] *)").focus();
  }

  restart() {
    this.beforeRestart = this.state;
    this.change(NO_CHOICES);
  }

  undo() {
    const { made, isShown, isHandedOver } = this.state;
    if (!this.hasBegun) {
      const before = this.beforeRestart;
      this.beforeRestart = null;
      this.change(before);
    } else if (isShown || isHandedOver) this.change({ isShown: false, isHandedOver: false });
    else this.change({ made: made.slice(0, -1), picked: made.at(-1) });
  }

  // A node's only feature is selected from the start.
  get picked() {
    const { features } = this.node;
    return this.state.picked ?? (features.length === 1 ? middleSplit(features[0]) : null);
  }

  show() {
    const { node, marked, recording } = this;
    const choices = marked.map((place, i) => recording.choose[i].splits[place]);
    const score = { right: choices.filter((choice) => choice.is_right).length, n: choices.length };
    byId("so-far").textContent = node && score.n ? fillIn(byId("so-far").dataset.words, score) : "";
    byId("undo").disabled = !this.hasBegun && !this.beforeRestart;
    byId("restart").disabled = !this.hasBegun;
    byId("finish").disabled = !node;
    byId("split").hidden = !node || this.state.isShown;
    byId("next").hidden = !this.state.isShown;
    for (const id of ["choose-features", "choose-feature", "choose-cut"]) byId(id).hidden = true;
    for (const id of ["under-tree", "choose-panels"]) byId(id).hidden = !node;
    for (const id of ["result", "summary"]) byId(id).hidden = Boolean(node);
    if (!node) this.showResult(choices, score);
    else if (this.state.isShown) this.showFeedback(choices.at(-1));
    else this.showQuestion();
  }

  showQuestion() {
    const { node, picked, recording } = this;
    const { counts, rows } = node.splits[picked] ?? node;
    this.showFeatures(featureOf(node, picked));
    showCuts(byId("choose-cut"), node, picked);
    byId("split").disabled = picked === null;
    const hasRows = Boolean(recording.panels[rows]); // if not, the counts take their place
    byId("under-tree").hidden = !hasRows;
    showPanels(byId("under-tree"), recording, [counts]);
    showPanels(byId("choose-panels"), recording, [node.prompt, hasRows ? rows : counts]);
    this.showTree(node.tree, "question");
  }

  showFeatures(selected) {
    const group = byId("choose-features"), select = byId("choose-feature");
    if (this.listed !== this.node) {
      this.listed = this.node;
      const button = ({ name }, place) => Object.assign(document.createElement("button"), { textContent: name, onclick: () => this.pickFeature(place) });
      group.replaceChildren(...this.node.features.map(button));
    }
    [...group.children].forEach((button, place) => (button.ariaPressed = place === selected));
    group.hidden = false;
    group.hidden = group.scrollWidth > Math.min(BUTTONS_WIDTH, group.parentNode.clientWidth);
    select.hidden = !group.hidden;
    fillSelect(select, [[-1, select.dataset.placeholder], ...featureOptions(this.node)], selected);
    select.options[0].disabled = true;
  }

  showFeedback(choice) {
    byId("next").textContent = byId("next").dataset[choice.is_taken ? "same" : "other"];
    showPanels(byId("under-tree"), this.recording, [choice.counts]);
    showPanels(byId("choose-panels"), this.recording, [choice.feedback, choice.scores]);
    this.showTree(choice.tree, this.state.picked);
  }

  showTree(frame, key) {
    const { shell } = this.recording, id = `node-${this.state.made.length}`, show = `${id}-${key}`;
    this.player.receive({ id, shell, scenes: this.node.scenes, frames: { [show]: frame }, show });
  }

  showResult(choices, score) {
    const { choose: nodes, finished } = this.recording, words = byId("result").dataset;
    const sentence = fillIn(score.n === 1 ? words.one : words.many, score);
    byId("result").textContent = score.n ? sentence + (score.n < nodes.length ? words.rest : "") : words.all;
    byId("choices").replaceChildren();
    nodes.forEach((node, i) => {
      const row = byId("choices").insertRow(), choice = choices[i];
      const own = choice ? `${choice.is_right ? "✓" : "✗"}\u00a0${choice.name}` : "–";
      for (const text of [node.name, own, node.splits.find((split) => split.is_taken).name]) row.insertCell().textContent = text;
    });
    this.player.receive(finished);
  }
}
