// The keys work with no click first, unless someone is typing or has tabbed to a control.

const KEYS = {
  ArrowRight: "next", ArrowDown: "next", PageDown: "next", " ": "next",
  ArrowLeft: "back", ArrowUp: "back", PageUp: "back",
  Home: "start", End: "end", f: "fullScreen", p: "play", h: "ask",
};

function listen(player, signal) {
  const options = { capture: true, signal };
  let tabbed = false;
  addEventListener("pointerdown", (event) => {
    tabbed = false;
    // A click elsewhere may redraw the page, which must know the step by then.
    if (player.idle && !event.composedPath().includes(player.root)) player.report();
  }, options);
  addEventListener("fullscreenchange", () => document.fullscreenElement || player.project(false), options);
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && player.isProjected) player.project(false);
    tabbed ||= event.key === "Tab";
    const action = KEYS[event.key] ?? player.moreKeys?.[event.key];
    const target = event.composedPath()[0];
    if (!action || !player.frame?.moves || event.ctrlKey || event.metaKey || event.altKey) return;
    const typing = target.matches("textarea, input:not([type=range], [type=radio], [type=checkbox])");
    const closedList = target.ariaExpanded === "false" && event.key.length > 1;
    const ours = player.root.contains(target) && target.matches("button") && event.key !== " ";
    const busy = target.closest("[role=listbox], [role=menu]") || (typing && !closedList)
      || (tabbed && !ours && target.matches("a, button, input, select, summary, .scroll"));
    if (busy && !event.key.startsWith("Page")) return;
    event.preventDefault();
    event.stopPropagation();
    if (!tabbed) target.blur();
    player.act(action);
  }, options);
}
