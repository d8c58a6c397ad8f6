// Small helpers that both views use.

const byId = (id) => document.getElementById(id);

// A sentence of the page, with its {names} filled in.
function fillIn(words, values) {
  return words.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

// `options` are pairs of a value and its title.
function fillSelect(select, options, selected) {
  select.replaceChildren(...options.map(([value, title]) => new Option(title, value)));
  select.value = selected;
}

// The place of a feature's middle split, which gives no hint.
function middleSplit(feature) {
  return feature.splits[Math.floor((feature.splits.length - 1) / 2)];
}

// The place of the feature that a split belongs to, or -1.
function featureOf(node, split) {
  return node.features.findIndex((feature) => feature.splits.includes(split));
}

function featureOptions(node) {
  return node.features.map(({ name }, place) => [place, name]);
}

// The thresholds or subsets of the selected split's feature, if it has several.
function showCuts(select, node, selected) {
  const splits = node.features[featureOf(node, selected)]?.splits ?? [];
  fillSelect(select, splits.map((place) => [place, node.splits[place].cut]), selected);
  select.hidden = splits.length < 2;
}

// The panels come from templates, which have escaped the user's text.
function showPanels(element, recording, places) {
  element.innerHTML = places.map((place) => recording.panels[place]).join("");
}
