// Streamlit words its own controls in English only. This gives them the page's language.

const TEXTS = [
  "stMainMenuPopover", "stSkipToContent", "InputInstructions", "stElementToolbar", "stSpinner",
  "stTooltipContent", "stDataFrameColumnMenu", "stConnectionStatus",
].map((name) => `[data-testid=${name}]`).join();
const LABELS = "button[aria-label], input[type=file], [data-testid=stMainMenuPopover] [aria-label]";

export default function ({ data: { lang, words, browse } }) {
  document.documentElement.lang = lang;
  function reword() {
    for (const control of document.querySelectorAll(LABELS)) {
      const label = words[control.ariaLabel];
      if (label) control.ariaLabel = label;
    }
    for (const button of document.querySelectorAll("[data-testid=stFileUploaderDropzone] button")) {
      button.ariaLabel = browse;
    }
    for (const part of document.querySelectorAll(TEXTS)) {
      const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
      while (walker.nextNode()) {
        const text = walker.currentNode;
        if (words[text.data]) text.data = words[text.data];
      }
    }
  }
  const observer = new MutationObserver(reword);
  observer.observe(document.body, { childList: true, subtree: true });
  reword();
  return () => observer.disconnect();
}
