// The shown elements that match "css", "css >> text" or "css >> text >> css inside it". Exact texts come first.
const [css, words = "", inside] = arguments[0].split(" >> ");
const text = words.toLowerCase();
const textOf = (element) => element.textContent.replace(/\s+/g, " ").trim().toLowerCase();
const matches = [...document.querySelectorAll(css)]
  .filter((element) => textOf(element).includes(text))
  .sort((one, other) => (textOf(other) === text) - (textOf(one) === text));
return matches
  .flatMap((element) => (inside ? [...element.querySelectorAll(inside)] : [element]))
  .filter((element) => element.checkVisibility());
