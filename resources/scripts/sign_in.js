// What tells a sign-in from another form of a name and a password, such as one that adds a user.
const dom = use("dom");

// It is matched against markup, not against what people read.
const SIGN_OUT = /\b(log|sign).?(out|off)\b/;

const leadsOut = (address) => SIGN_OUT.test(address.toLowerCase().replace(/_/g, " "));

/** The way out may be in a closed menu. A page that only hides its signed-in part has none. */
function isSignedIn() {
  const ways = dom.query(document, "a[href], form[action]:not(:has([type=password]))");
  return ways
    .filter((way) => leadsOut(dom.attr(way, "href") || dom.attr(way, "action")))
    .map((way) => dom.closest(way, (box) => dom.matches(box, "header, nav, [role=banner], [role=navigation]")) ?? way)
    .some((shown) => dom.checkVisibility(shown));
}

const setsPassword = (field) => field.type === "password" && (field.autocomplete === "new-password" || isSignedIn());

return { leadsOut, setsPassword };
