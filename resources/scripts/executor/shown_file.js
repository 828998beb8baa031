// A browser shows most PDFs and pictures in place of saving them.
const dom = use("dom");
const sight = use("executor/sight");

const isFile = (type) => /^(application\/pdf|image\/(?!svg))/.test(type);

function embedded(viewer) {
  const address = viewer.src || viewer.data || "";
  const types = [viewer.contentDocument?.contentType, viewer.type];
  return types.includes("application/pdf") ||
    address.startsWith("data:application/pdf") ||
    /\.pdf($|[?#])/i.test(address)
    ? address
    : null;
}

/** The address of the file that this tab shows, bare or in a page that holds nothing else. Otherwise null. */
function address() {
  if (window !== top) return null;
  if (isFile(document.contentType)) return location.href;
  const viewers = dom.query(document, "embed, object, iframe");
  if (viewers.length !== 1 || sight.texts().length) return null;
  return sight.elements(dom.root(), `${sight.PRESSABLE}, ${sight.FIELD}`).length ? null : embedded(viewers[0]);
}

function decoded(name) {
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

/** Download that file. False if the tab shows none. */
function save() {
  const href = address();
  if (!href) return false;
  // The site's own name for it, if it gives one, comes before this one.
  const stem = href.startsWith("http")
    ? new URL(href).pathname
        .split("/")
        .at(-1)
        .replace(/\.\w+$/, "")
    : "";
  const ending = document.contentType.match(/^image\/(\w+)/)?.[1] ?? "pdf";
  Object.assign(dom.create("a"), { href, download: `${decoded(stem) || "document"}.${ending}` }).click();
  return true;
}

return { address, save };
