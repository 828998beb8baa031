// Words that the page's author left in the markup: ids, classes, icons and addresses.
const dom = use("dom");
const scan = use("scan");
const { splitWords, textOf } = use("text");
const { setOf } = use("roles");

const MOST = 14;
// Words about looks and frameworks, which say nothing of purpose.
const NOISE = setOf(
  "btn button input field form control txt text tb ctl ctrl js ui css sc jsx ng mui root base wrapper wrap container " +
    "inner outer col row xs sm md lg xl flex grid block inline pull float primary secondary default outline outlined " +
    "contained small medium large size px py mx my mt mb ml mr pt pb pl pr bg border rounded shadow font hover focus " +
    "valid invalid pristine dirty touched untouched required clearfix item link icon icons ico fa fas far fab bi mdi " +
    "ic glyphicon octicon material symbols svg stroke fill img image images png gif jpg jpeg webp solid regular fw www http https " +
    "html htm php asp aspx jsp cgi com org net javascript void nofollow noopener noreferrer on off the of and is has",
);

const isGenerated = (token) =>
  /\d[a-z]+\d|[a-z]\d+[a-z]+\d|^(css|sc|jsx|svelte|emotion)-|^[:«_]r\w*[:»_]$/i.test(token);
const isWord = (word) => /^\p{L}{2,24}$/u.test(word) && !NOISE.has(word) && !/^[b-df-hj-np-tv-xz]{5,}$/.test(word);
const wordsIn = (text) =>
  text
    ? text
        .slice(0, 300)
        .split(/\s+|__|\$/)
        .filter((token) => !isGenerated(token))
        .flatMap(splitWords)
        .filter(isWord)
    : [];
const wordsInCached = scan.memo(wordsIn);
const attributeWords = (element, names) =>
  names
    .map((name) => dom.attr(element, name))
    .filter(Boolean)
    .flatMap(wordsInCached);
const fileName = (address) => (address.startsWith("data:") ? "" : address.split("?")[0].split(/[/#]/).at(-1));

function pictureWords(part) {
  const source =
    dom.tag(part) === "use" ? dom.attr(part, "href") || dom.attr(part, "xlink:href") : dom.attr(part, "src");
  const names = ["data-icon", "data-lucide", "data-feather", "data-testid", "icon", "class"].map((name) =>
    dom.attr(part, name),
  );
  return [fileName(source), ...names].flatMap(wordsInCached);
}

/** What the pictures in a control are called. */
function iconWords(element) {
  const parts = [];
  const visit = (part) => {
    if (!textOf(part) && dom.tag(part) !== "path") parts.push(part);
    if (parts.length < 6) scan.children(part).slice(0, 4).forEach(visit);
  };
  scan.children(element).slice(0, 4).forEach(visit);
  const own = dom.has(element, "src") ? wordsIn(fileName(dom.attr(element, "src"))) : [];
  return [...new Set([...own, ...parts.flatMap(pictureWords)])];
}

function addressWords(address) {
  if (!address || address.startsWith("data:")) return [];
  const [path, query = ""] = address.replace(/^\w+:\/\/[^/]*/, "").split("?");
  const parameters = query
    .split("&")
    .slice(-3)
    .map((pair) => pair.slice(0, 30));
  return [...path.split("/").slice(-2), ...parameters].flatMap((part) => wordsInCached(part.replace(/%\w\w/g, " ")));
}

const OWN = ["rel", "name", "id", "autocomplete", "title", "data-testid", "data-action", "class"];

/** A wrapper that holds nothing else often carries the telling class, as in `<li class="next"><a>`. */
function wrapperWords(element) {
  const above = scan.parent(element);
  if (!above || scan.children(above).length > 1 || textOf(above) !== textOf(element)) return [];
  return attributeWords(above, ["id", "class", "title"]);
}

const hintsOf = scan.memo((element) => {
  const own = attributeWords(element, OWN).slice(0, MOST - 4);
  const words = [...own, ...iconWords(element), ...wrapperWords(element), ...addressWords(dom.attr(element, "href"))];
  return [...new Set(words)].slice(0, MOST).join(" ");
});

return { addressWords, hintsOf, iconWords, isGenerated, wordsIn };
