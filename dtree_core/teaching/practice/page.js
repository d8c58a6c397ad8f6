// Starts a practice file, switches between its views, and keeps the student's progress.

const STORAGE_KEY = `dtree-practice-${document.body.dataset.digest}`;

class Progress {
  constructor(onChange) {
    this.onChange = onChange;
    this.load();
    addEventListener("storage", ({ key }) => {
      if (key !== STORAGE_KEY) return;
      this.load(); // the same file is open in another tab
      onChange();
    });
  }

  load() {
    this.state = { view: "choose", choose: NO_CHOICES, check: NO_ANSWERS };
    try {
      Object.assign(this.state, JSON.parse(localStorage.getItem(STORAGE_KEY)));
    } catch {} // `change` tells the student if storage is refused
  }

  change(changes) {
    Object.assign(this.state, changes);
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify(this.state));
    } catch {
      byId("not-stored").hidden = false;
    }
    this.onChange();
  }
}

unpack(byId("recording").textContent).then((recording) => {
  const progress = new Progress(show);
  const views = { choose: new ChooseView(recording, progress), check: new CheckView(recording, progress) };

  function show() {
    const { view } = progress.state;
    for (const name in views) byId(name).hidden = name !== view;
    for (const button of byId("views").children) button.ariaPressed = button.value === view;
    for (const note of document.querySelectorAll("[data-view]")) note.hidden = note.dataset.view !== view;
    views[view].show();
  }

  for (const button of byId("views").children) button.onclick = () => progress.change({ view: button.value });
  byId("needs").hidden = true;
  byId("views").hidden = false;
  show();
});
