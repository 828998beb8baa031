// Elements by XPath, numbered in document order, for scoring a choice against the element meant.

function find(xpath) {
  try {
    return document.evaluate(xpath, document, null, XPathResult.FIRST_ORDERED_NODE_TYPE).singleNodeValue;
  } catch {
    return null;
  }
}

// For each path: the element's number, how many elements it spans with its descendants, and how its HTML starts.
function measure(xpaths) {
  const all = [...Document.prototype.querySelectorAll.call(document, "*")];
  return xpaths.map(find).map((node) => {
    if (!(node instanceof Element)) return null;
    const size = 1 + Element.prototype.querySelectorAll.call(node, "*").length;
    return { first: all.indexOf(node), size, html: node.outerHTML.slice(0, 300) };
  });
}

// Other links to the same address go too: choosing one of them would be no mistake.
function remove(xpaths) {
  const nodes = xpaths.map(find).filter((node) => node instanceof Element);
  const leadsSomewhere = (node) => /^(?!#|javascript:)./.test(node.getAttribute("href") ?? "");
  const addresses = new Set(nodes.filter(leadsSomewhere).map((node) => node.href));
  const twins = [...document.links].filter((link) => addresses.has(link.href));
  for (const node of [...nodes, ...twins]) Element.prototype.remove.call(node);
}

return { measure, remove };
