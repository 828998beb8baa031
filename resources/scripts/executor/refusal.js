// Whether the page is a site's way of turning this browser away.
const dom = use("dom");
const sight = use("executor/sight");

const MOST_LETTERS = 1500; // A banner above a page that works is no refusal.
const BROWSER = /browser|navigateur|navegador/i;
const REFUSED =
  /unsupported|outdated|incompatible|not (be )?(supported|secure|compatible|allowed)|nicht (unterstützt|sicher)|pas (pris en charge|sécurisé|compatible)|no (es |sean? )?(compatible|segur)/i;
const BROWSER_MAKERS = /google\.com\/(.+\/)?chrome|mozilla\.org\/.*firefox|microsoft\.com\/.*edge|browsehappy\.com/;

function refusesBrowser() {
  const texts = sight.texts().map((node) => node.data);
  if (sight.tidy(texts.join(" ")).length > MOST_LETTERS) return false;
  return (
    /disallowed_useragent/.test(location.href + texts.join(" ")) ||
    texts.some((text) => BROWSER.test(text) && REFUSED.test(text)) ||
    sight.elements(dom.root(), "a[href]").some((link) => BROWSER_MAKERS.test(link.href))
  );
}

return { refusesBrowser };
