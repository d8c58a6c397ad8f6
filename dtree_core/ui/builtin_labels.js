// Streamlit labels its own controls in English only. This translates them to the page's language.

const TEXTS = [
  "stMainMenuPopover", "stSkipToContent", "InputInstructions", "stElementToolbar", "stSpinner",
  "stTooltipContent", "stTooltipErrorContent", "stDataFrameColumnMenu", "stConnectionStatus",
].map((name) => `[data-testid=${name}]`).concat("[id$=validation-error]", "[role=listbox][data-empty]").join();
const LABELS = "button[aria-label], input[type=file], [data-testid=stMainMenuPopover] [aria-label]";

// Each sentence becomes a pattern, and its {places} are carried over to the other language.
function translator(words) {
  const rules = Object.entries(words).map(([from, to]) => [
    new RegExp(`^${from.replace(/[.+()]/g, "\\$&").replace(/\{(\w+)\}/g, "(?<$1>.+)")}$`),
    to.replace(/\{(\w+)\}/g, "$$<$1>"),
  ]);
  const translate = (text) => {
    const rule = rules.find(([from]) => from.test(text));
    return rule ? text.replace(...rule) : text;
  };
  return (text) => text.split(": ").map(translate).join(": "); // an error has a heading
}

export default function ({ data: { lang, words, browse } }) {
  document.documentElement.lang = lang;
  const translate = translator(words);
  function reword() {
    for (const control of document.querySelectorAll(LABELS)) {
      if (control.ariaLabel) control.ariaLabel = translate(control.ariaLabel);
    }
    for (const button of document.querySelectorAll("[data-testid=stFileUploaderDropzone] button")) {
      button.ariaLabel = browse;
    }
    for (const part of document.querySelectorAll(TEXTS)) {
      const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
      while (walker.nextNode()) {
        const text = walker.currentNode, own = translate(text.data);
        if (own !== text.data) text.data = own;
      }
    }
  }
  const observer = new MutationObserver(reword);
  observer.observe(document.body, { childList: true, subtree: true });
  reword();
  return () => observer.disconnect();
}
