// The view in which a student works out a measure by hand, and the answer is marked.

// `attempts` has what was typed and how many hints were taken, by the question's place.
const NO_ANSWERS = { node: 0, split: null, measure: "", attempts: {} };

class CheckView {
  constructor(recording, progress) {
    Object.assign(this, { recording, progress });
    byId("check-node").onchange = ({ target }) => this.pickNode(Number(target.value));
    byId("check-feature").onchange = ({ target }) => this.change({ split: middleSplit(this.node.features[target.value]) });
    byId("check-cut").onchange = ({ target }) => this.change({ split: Number(target.value) });
    byId("check-measure").onchange = ({ target }) => this.change({ measure: target.value });
    byId("hint").onclick = () => this.record({ hints: this.attempt.hints + 1 });
    // An answer is marked on Enter, or as soon as the student turns to another control.
    const check = () => this.record({ typed: byId("answer").value.trim() });
    byId("answer").onchange = check;
    byId("answer-form").onsubmit = (event) => {
      event.preventDefault();
      check();
    };
  }

  get state() {
    return this.progress.state.check;
  }

  get node() {
    return this.recording.check[this.state.node];
  }

  get splitPlace() {
    return this.state.split ?? middleSplit(this.node.features[0]);
  }

  get split() {
    return this.node.splits[this.splitPlace];
  }

  get measure() {
    return this.state.measure in this.split.questions ? this.state.measure : this.node.measure;
  }

  get questionPlace() {
    return this.split.questions[this.measure];
  }

  get attempt() {
    return this.state.attempts[this.questionPlace] ?? { typed: "", hints: 0 };
  }

  change(changes) {
    this.progress.change({ check: { ...this.state, ...changes } });
  }

  record(changes) {
    this.change({ attempts: { ...this.state.attempts, [this.questionPlace]: { ...this.attempt, ...changes } } });
  }

  // The feature stays selected if the other node has it too.
  pickNode(place) {
    const { name } = this.node.features[featureOf(this.node, this.splitPlace)];
    const same = this.recording.check[place].features.find((feature) => feature.name === name);
    this.change({ node: place, split: same ? middleSplit(same) : null });
  }

  show() {
    const { recording, node, split } = this;
    // Lists are left alone while only the answer changes, since one may be opening.
    const selection = [this.state.node, this.splitPlace, this.measure].join();
    if (selection !== this.selection) {
      this.selection = selection;
      const measures = Object.entries(split.questions).map(([name, place]) => [name, recording.questions[place].title]);
      fillSelect(byId("check-node"), recording.check.map(({ name }, place) => [place, name]), this.state.node);
      fillSelect(byId("check-feature"), featureOptions(node), featureOf(node, this.splitPlace));
      showCuts(byId("check-cut"), node, this.splitPlace);
      fillSelect(byId("check-measure"), measures, this.measure);
      showPanels(byId("check-panels"), recording, [split.counts, split.rows]);
    }
    const question = recording.questions[this.questionPlace];
    byId("answer").value = this.attempt.typed;
    this.showHints(question);
    this.showReply(question);
    byId("tutor").querySelector(".detail").scrollTo(0, 1e6); // the last hint
  }

  showHints(question) {
    const tutor = byId("tutor"), button = byId("hint"), taken = this.attempt.hints;
    const [nRemarks, nLines] = question.hints[taken], left = question.hints.length - 1 - taken;
    showPanels(tutor, this.recording, [question.panel]);
    const later = (selector, nShown) => [...tutor.querySelectorAll(selector)].slice(nShown);
    for (const part of [...later(".remark", nRemarks), ...later(".line", nLines)]) part.remove();
    button.textContent = left > 1 ? fillIn(button.dataset.more, { n: left }) : button.dataset.last;
    button.disabled = !left;
  }

  showReply(question) {
    const { typed, hints } = this.attempt, tutor = byId("tutor"), panel = tutor.firstElementChild;
    if (!typed && hints) return;
    const [words, tone] = typed ? question.replies[lookUp(question.marks, typed)] : [tutor.dataset.how, ""];
    panel.append(Object.assign(document.createElement("p"), { className: "reply", textContent: words }));
    if (tone) panel.classList.add(tone);
  }
}
