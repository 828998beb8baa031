// How this browser writes things.

/** The order of day and month, in the form of Python's strftime. */
function dateLayout() {
  const parts = new Intl.DateTimeFormat().formatToParts(new Date()).map((part) => part.type);
  return parts.indexOf("day") < parts.indexOf("month") ? "%d/%m/%Y" : "%m/%d/%Y";
}

return { dateLayout };
