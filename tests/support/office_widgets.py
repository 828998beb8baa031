"""Hand-made widgets of office software. Each page keeps its state in `seen`, and its Save button reports that."""

SAVE = "<p style='margin-top: 200px'><button type=button onclick='report(seen); this.remove()'>Save</button>"

_ROWS = """<script>
const rows = [["Bolts", 12, 0.5], ["Nuts", 12, 0.25], ["Wing nuts", 7, 1.5]];
const text = (row, column) => column == 2 ? `£${row[2].toFixed(2)}` : row[column];
const keep = (row, column, value) => { row[column] = Math.min(+value, 500); seen = rows.join(";"); draw(); };
</script>"""
GRIDS = {
    "a plain table in a form, drawn anew": _ROWS
    + """<form onsubmit="seen = 'sent'; return false"><table><thead><tr><th>Part<th>Count<th>Price
  <tbody id=lines></table>
<button>Order</button></form><script>
const draw = () => lines.innerHTML = rows.map((row) =>
  `<tr>${row.map((_, n) => `<td>${text(row, n)}`).join("")}`).join("");
lines.ondblclick = ({target: cell}) => {
  const row = rows[cell.parentNode.sectionRowIndex], column = cell.cellIndex;
  if (!column) return;
  cell.innerHTML = `<input size=4 value=${row[column]}>`;
  const box = cell.firstChild;
  box.focus(); box.select();
  box.onblur = () => setTimeout(keep, 0, row, column, box.value);
};
draw()</script>""",
    "frozen columns and an editor laid over the cell": _ROWS
    + """<style>[role=row] * { display: inline-block; width: 90px; height: 26px }</style>
<div role=grid id=grid style="display: flex"></div><textarea id=box
  style="position: absolute; opacity: 0; z-index: -1"></textarea>
<script>
const line = (n, role, cells) => `<div role=row aria-rowindex=${n}>${
  cells.map(([column, words]) =>
  `<span role=${role} aria-colindex=${column + 1} tabindex=-1>${words}</span>`).join("")}</div>`;
const part = (columns) => `<div>${line(1, "columnheader", columns.map((c) => [c, ["Part", "Count", "Price"][c]]))}${
  rows.map((row, n) => line(n + 2, "gridcell", columns.map((c) => [c, text(row, c)]))).join("")}</div>`;
const draw = () => grid.innerHTML = part([0]) + part([1, 2]);
const shut = () => box.style = "position: absolute; opacity: 0; z-index: -1";
grid.ondblclick = ({target: cell}) => {
  const row = rows[cell.parentNode.ariaRowIndex - 2], column = cell.ariaColIndex - 1, at = cell.getBoundingClientRect();
  if (!column) return;
  box.style = `position: absolute; left: ${at.x}px; top: ${at.y}px; width: 84px; height: 20px`;
  box.value = row[column]; box.focus(); box.select();
  box.onkeydown = (event) => {
    if (event.key == "Enter") keep(row, column, box.value);
    if (["Enter", "Escape"].includes(event.key)) { event.preventDefault(); shut(); }
  };
};
draw()</script>""",
}


def code_boxes(attributes="maxlength=1", on_input=""):
    box = f"<span><input {attributes} aria-label='Figure %d' style='width: 30px; height: 30px'></span>"
    return f"""<fieldset id=code><legend>Pass code</legend>{box % 1}{box % 2} - {box % 3}{box % 4}</fieldset>
<script>code.oninput = () => {{ seen = [...code.elements].map((box) => box.value).join(""); {on_input} }}</script>"""


def tag_picker(offered="[]", makes_new="true"):
    return f"""<form onsubmit="seen = 'sent'; return false"><label for=entry>Topics</label>
<div style="border: 1px solid; padding: 4px; width: 400px"><span id=chips></span><input id=entry
  style="border: 0" autocomplete=off></div>
<ul id=list role=listbox style="position: absolute; margin: 0; background: white"></ul>
  <button>Send</button></form><script>
let tags = ["Rent", "Tax"];
const set = (all) => {{
  seen = tags = all; entry.value = list.innerHTML = "";
  chips.innerHTML = tags.map((tag) => `<b style="background: tan">${{tag}}<i
  onclick="set(tags.filter((t) => t != '${{tag}}'))"
    style="display: inline-block; width: 12px; height: 12px"></i></b> `).join("");
}};
entry.oninput = () => list.innerHTML = {offered}.filter((one) => entry.value && one.includes(entry.value))
  .map((one) => `<li role=option onmousedown="set([...tags, '${{one}}'])">${{one}}`).join("");
entry.onkeydown = ({{key}}) => {{
  if (key == "Enter" && (list.firstChild || {makes_new})) set([...tags, list.firstChild?.textContent ?? entry.value]);
  if (key == "Backspace" && !entry.value) set(tags.slice(0, -1));
}};
set(tags)</script>"""


def tick_list(buttons=""):
    boxes = "".join(
        f"<label style='display: block'><input type=checkbox value={name} {'checked' * (name == 'East')}>{name}</label>"
        for name in ("East", "North", "South", "West")
    )
    return f"""<p id=cap>Regions</p><div id=face role=combobox aria-labelledby=cap aria-expanded=false tabindex=0
  style="border: 1px solid; width: 200px" onclick="show(pop.hidden)">Some</div>
<div id=pop hidden style="position: absolute; background: white">{boxes}{buttons}</div><script>
const show = (on) => {{ pop.hidden = !on; face.ariaExpanded = on; }};
const keep = () => seen = [...pop.querySelectorAll(":checked")].map((box) => box.value);
if (!pop.querySelector("button")) pop.onchange = keep</script>"""


CODE_EDITOR = """<label for=source>Rule</label><textarea id=source hidden></textarea>
<div id=frame style="position: relative; height: 120px; border: 1px solid; font-family: monospace">
<div style="position: absolute; width: 2px; height: 0; overflow: hidden"><textarea id=keys></textarea></div>
<div id=gutter style="float: left; width: 24px"></div>
  <div id=lines style="margin-left: 30px; white-space: pre"></div></div><script>
let text = "old(1)\\n2", all = false;
const put = (more) => {
  seen = text = (all ? "" : text) + more; all = false;
  lines.replaceChildren(...text.split("\\n").map((line) =>
  Object.assign(document.createElement("div"), {textContent: line})));
  gutter.innerHTML = text.split("\\n").map((_, n) => `<div>${n + 1}</div>`).join("");
};
frame.onmousedown = (event) => { event.preventDefault(); keys.focus(); };
keys.oninput = () => { if (!keys.readOnly) put(keys.value == "(" ? "()" : keys.value); keys.value = ""; };
keys.onkeydown = ({key, ctrlKey, metaKey}) => {
  if (key == "a" && (ctrlKey || metaKey)) all = !keys.readOnly;
  if (key == "Backspace" && all) put("");
};
put("")</script>"""

TREE = """<ul role=tree id=tree aria-label=Folders></ul><script>
const draw = (list, items) => Object.entries(items).forEach(([name, inner]) => {
  const item = list.appendChild(document.createElement("li"));
  item.role = "treeitem"; item.ariaSelected = false;
  item.innerHTML = `${inner ? "<span>▸</span> " : ""}${name}`;
  item.onclick = (event) => {
    event.stopPropagation();
    if (event.target != item) {
      item.ariaExpanded = item.ariaExpanded == "false";
      if (item.ariaExpanded == "false") return item.lastChild.remove();
      const group = item.appendChild(Object.assign(document.createElement("ul"),
  {role: "group", path: `${list.path}/${name}`}));
      return setTimeout(draw, 50, group, inner);
    }
    for (const other of tree.querySelectorAll("li")) other.ariaSelected = other == item;
    seen = `${list.path}/${name}`;
  };
  if (inner) item.ariaExpanded = false;
});
tree.path = "";
draw(tree, {Sales: {Quotes: 0, Archive: 0}, Legal: {Leases: {Depot: 0}, Archive: 0}})</script>"""

BOARD = """<style>.lane { float: left; width: 160px; min-height: 130px }
  .card { padding: 6px; user-select: none }</style>
<div id=board style="display: flow-root">
<div class=lane><h3>New</h3><div class=cards><div class=card>Paint hall</div><div class=card>Fix gate</div></div></div>
<div class=lane><h3>Ready</h3><div class=cards style="min-height: 60px"></div></div>
<div class=lane><h3>Locked</h3><div class=cards><div class=card>Old job</div></div></div></div><script>
for (const card of document.querySelectorAll(".card")) card.onpointerdown = () => onpointerup = ({target}) => {
  const list = target.closest(".cards"), home = card.parentNode;
  onpointerup = null;
  list?.append(card);
  if (list?.previousSibling.textContent == "Locked") setTimeout(() => home.append(card), 200);
  else if (list) seen = [card.textContent, list.previousSibling.textContent];
}</script>"""
