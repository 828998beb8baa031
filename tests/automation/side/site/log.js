// Synchronous, so that the site hears of events in their order.
function log(event) {
  const request = new XMLHttpRequest();
  request.open("GET", `/log?${new URLSearchParams({ event })}`, false);
  request.send();
  const line = document.createElement("p");
  line.textContent = `Noted: ${event}`;
  document.body.append(line);
}
