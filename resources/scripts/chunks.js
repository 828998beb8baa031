// The HTML around a control, for a model that writes Selenium.

const NOISE = "script, style, svg, noscript, template";

// Scripts, styles and what was typed are left out: they cost tokens, and a field may hold a secret.
function cleaned(element) {
  const copy = document.implementation.createHTMLDocument().importNode(element, true);
  for (const node of Element.prototype.querySelectorAll.call(copy, NOISE)) node.remove();
  for (const node of [copy, ...Element.prototype.querySelectorAll.call(copy, "*")]) {
    Element.prototype.removeAttribute.call(node, "style");
    if (node instanceof HTMLInputElement && !["submit", "button", "radio"].includes(node.type)) {
      node.removeAttribute("value");
    }
  }
  return copy.outerHTML.replace(/\s+/g, " ");
}

function htmlAround(element, longest) {
  let html = cleaned(element).slice(0, longest);
  for (let node = element.parentElement; node; node = node.parentElement) {
    const wider = cleaned(node);
    if (wider.length > longest) break;
    html = wider;
  }
  return html;
}

return { htmlAround };
