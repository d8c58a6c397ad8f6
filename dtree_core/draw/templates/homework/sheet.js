// Keeps what is typed, and saves it as an answer file. It knows no answers, and checks none.

const form = document.forms[0], bar = document.querySelector("nav"), status = bar.querySelector("p");
const tree = form.querySelector(".tree"), filePicker = document.getElementById("file");
const identity = JSON.parse(bar.dataset.file), storageKey = `dtree-sheet-${identity.sheet}`;
const choices = tree ? JSON.parse(tree.dataset.choices) : [];
const KEEP_MS = 60000; // for the browser to save a file

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const say = (message) => (status.textContent = status.dataset[message]);
const answers = () => Object.fromEntries([...new FormData(form)].filter(([, text]) => text));

// A node of the student's tree: what it is, and under a split, a node for each branch.
function treeNode(name, condition, saved) {
  const item = make("li"), line = make("div"), children = make("ul");
  const label = make("bdi", { className: "condition" });
  const select = make("select", { name });
  const threshold = make("input", { name: `${name}.cut`, maxLength: 40, value: saved[`${name}.cut`] ?? "" });
  threshold.placeholder = threshold.ariaLabel = tree.dataset.threshold;
  select.append(new Option("", ""), ...choices.map((choice) => new Option(choice.label, choice.value)));
  select.value = saved[name] ?? "";
  item.setCondition = (text) => (label.textContent = select.ariaLabel = text);
  item.setCondition(condition);

  const chosen = () => choices.find((choice) => choice.value === select.value) ?? { branches: [] };
  const conditions = () => chosen().branches.map((text) => (chosen().has_threshold ? `${text} ${threshold.value || "?"}` : text));
  const drawn = new Map(); // by choice, so that looking at another loses no work
  function showBranches(saved) {
    threshold.hidden = threshold.disabled = !chosen().has_threshold;
    if (!drawn.has(select.value)) drawn.set(select.value, conditions().map((text, i) => treeNode(`${name}.${i}`, text, saved)));
    children.replaceChildren(...drawn.get(select.value));
    relabel();
  }
  const relabel = () => conditions().forEach((text, i) => children.children[i].setCondition(text));
  select.oninput = () => showBranches({});
  threshold.oninput = relabel;
  showBranches(saved);
  line.append(label, "→", select, threshold);
  item.append(line, children);
  return item;
}

function show(saved) {
  tree?.replaceChildren();
  for (const box of form.elements) {
    if (box.type === "radio") box.checked = box.value === saved[box.name];
    else box.value = saved[box.name] ?? "";
  }
  tree?.appendChild(make("ul")).append(treeNode("tree", tree.dataset.root, saved));
}

function keep() {
  try {
    localStorage.setItem(storageKey, JSON.stringify(answers()));
    say("kept");
  } catch {
    say("notKept");
  }
}

function restore() {
  try {
    show(JSON.parse(localStorage.getItem(storageKey)) ?? {});
    say("kept");
  } catch {
    show({});
    say("notKept");
  }
}

function save() {
  const file = { ...identity, saved: new Date().toISOString(), answers: answers() };
  const blob = new Blob([JSON.stringify(file, null, 1)], { type: "application/json" });
  const link = make("a", { href: URL.createObjectURL(blob), download: bar.dataset.name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_MS);
  const isEmpty = (box) => !box.disabled && !file.answers[box.name];
  const empty = [...form.elements].find(isEmpty);
  say(empty ? "savedUnfinished" : "saved");
  empty?.focus();
}

async function openFile() {
  const file = await filePicker.files[0].text().then(JSON.parse).catch(() => null);
  filePicker.value = "";
  if (file?.sheet !== identity.sheet || !file.answers) return say("foreign");
  show(file.answers);
  keep();
}

form.oninput = keep;
form.onsubmit = (event) => event.preventDefault();
document.getElementById("save").onclick = save;
document.getElementById("open").onclick = () => filePicker.click();
document.getElementById("print").onclick = () => print();
filePicker.onchange = openFile;
addEventListener("storage", (event) => event.key === storageKey && restore()); // from another tab
restore();
