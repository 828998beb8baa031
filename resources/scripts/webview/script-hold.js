// Keeps a page's scripts waiting until its viewport has its width. webview/script_hold.py says why.

const HOLD_POLL_MS = 4;

/** Returns the function that ends the wait, or null if the document needs none. */
function holdScripts(address) {
  const isNewPage = window === top && document.readyState === "loading" && document.contentType === "text/html";
  // After a page of its own origin, it inherits a viewport that is right already.
  if (!isNewPage || window.navigation?.activation?.from || location.protocol === "chrome-error:") return null;
  // Scripts wait for a style sheet that is loading. Only in this form does that hold for one that a script has added.
  const sheet = document.appendChild(document.createProcessingInstruction("xml-stylesheet", `href="${address}"`));
  return function release(width) {
    const fits = () => Math.abs(innerWidth - width) <= 1;
    if (!fits()) document.documentElement?.getBoundingClientRect(); // The width stays 0 until the first layout.
    if (fits() || document.readyState !== "loading") sheet.remove();
    else setTimeout(release, HOLD_POLL_MS, width);
  };
}
