// For WebArena's checks: an account's role in GitLab's table of members.
function roleOf(account) {
  const names = document.querySelectorAll("td[data-label='Account'] span.gl-avatar-labeled-sublabel");
  const place = [...names].findIndex((name) => name.innerText === `@${account}`);
  return document.querySelectorAll("td.col-max-role span")[place]?.innerText ?? "";
}

return { roleOf };
