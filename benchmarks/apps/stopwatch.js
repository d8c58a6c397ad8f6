// Milliseconds from the next key press to the end of the first paint that shows `step`.
// `player` is null on the plain page, where both charts must name the step.
([step, player]) => {
  const says = (selector) => document.querySelector(selector)?.textContent === `step ${step}.`;
  const shown = player
    ? () => player.dataset.step === String(step)
    : () => says(".stGraphVizChart .graph > text") && says(".js-plotly-plot .gtitle");
  const scene = () => player?.querySelector("[data-node]");
  const before = scene();

  window.lap = new Promise((resolve) => {
    let pressed, waited;
    const options = { capture: true, once: true };
    // The player stops a press from going further down, but other listeners on the window hear it.
    addEventListener("keydown", (event) => (pressed = event.timeStamp), options);
    const observer = new MutationObserver(() => {
      waited ||= player?.ariaBusy === "true";
      if (!shown()) return;
      observer.disconnect();
      const inDom = performance.now();
      const fetching = Boolean(player?.player.asked);
      // A message posted from an animation frame is delivered after that frame is painted.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () =>
        resolve({
          paint: performance.now() - pressed,
          dom: inDom - pressed,
          fetching,
          waited: Boolean(waited),
          new_scene: scene() !== before,
        });
      requestAnimationFrame(() => port2.postMessage(0));
    });
    observer.observe(player ?? document.body, {
      subtree: true, childList: true, attributes: true, characterData: true,
    });
  });
}
