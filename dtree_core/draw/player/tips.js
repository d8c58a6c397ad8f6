// Shows a term's meaning while it is pointed at, and after it is tapped.

function explainTerms(root) {
  const show = ({ target }) => {
    const tip = root.querySelector(".tip"), term = target.closest("dfn");
    if (!tip) return;
    tip.hidden = !term;
    if (!term) return;
    tip.textContent = JSON.parse(tip.dataset.meanings)[term.dataset.term];
    const { left, top, bottom } = term.getBoundingClientRect();
    tip.style.left = "0";
    tip.style.left = `${Math.max(4, Math.min(left, innerWidth - tip.offsetWidth - 8))}px`;
    tip.style.top = `${top > tip.offsetHeight + 8 ? top - tip.offsetHeight - 4 : bottom + 4}px`;
  };
  root.onpointerover = show;
  root.onpointerleave = (event) => event.pointerType === "mouse" && show({ target: root });
}
