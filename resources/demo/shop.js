// The demo shop has no server: its pages read the address and keep the basket in the browser.

const PAGE_SIZE = 6;
const query = new URLSearchParams(location.search);
const byId = (id) => document.getElementById(id);
const money = (amount) => `€${amount.toFixed(2)}`;
const basket = JSON.parse(sessionStorage.getItem("basket") ?? "{}");

function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function addressWith(changes) {
  return `index.html?${new URLSearchParams({ ...Object.fromEntries(query), ...changes })}`;
}

function onSubmit(id, handle) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    handle(Object.fromEntries(new FormData(event.target)));
  });
}

function saveBasket() {
  sessionStorage.setItem("basket", JSON.stringify(basket));
  const count = Object.values(basket).reduce((sum, quantity) => sum + quantity, 0);
  byId("basket-link").textContent = count ? `Basket (${count})` : "Basket";
}

function showHeader() {
  const user = localStorage.getItem("user");
  const account = user
    ? make("a", { href: "signin.html", onclick: () => localStorage.removeItem("user") }, `Sign out ${user}`)
    : make("a", { href: "signin.html" }, "Account");
  const words = make("input", { name: "q", type: "search", placeholder: "Search products", value: query.get("q") ?? "" });
  document.body.prepend(
    make("header", {},
      make("a", { href: "index.html", className: "brand" }, "Kiln & Kettle"),
      make("form", { action: "index.html", role: "search" }, words, make("button", {}, "Search")),
      make("nav", {},
        make("a", { href: "repairs.html" }, "Repairs"),
        account,
        make("a", { href: "basket.html", id: "basket-link" }))));
  saveBasket();
}

function matchingGoods() {
  const words = (query.get("q") ?? "").toLowerCase().split(/\s+/).map((word) => word.replace(/s$/, ""));
  const order = { low: 1, high: -1 }[query.get("sort")] ?? 0;
  return GOODS
    .filter((item) => words.every((word) => item.name.toLowerCase().includes(word)))
    .sort((one, other) => order * (one.price - other.price));
}

function showPager(page, last) {
  const link = (number, text) =>
    make("a", { href: addressWith({ page: number }), ariaCurrent: number === page ? "page" : null }, text);
  if (page > 1) byId("pager").append(link(page - 1, "Previous"));
  for (let number = 1; number <= last; number++) byId("pager").append(link(number, number));
  if (page < last) byId("pager").append(link(page + 1, "Next"));
}

const PAGES = {
  index() {
    const goods = matchingGoods();
    const page = Number(query.get("page")) || 1;
    document.querySelector(".hero").hidden = query.size > 0;
    if (query.get("q")) {
      byId("heading").textContent = `${goods.length} result${goods.length === 1 ? "" : "s"} for “${query.get("q")}”`;
    }
    for (const item of goods.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)) {
      const link = make("a", { href: `product.html?id=${item.id}` }, pictureOf(item), item.name);
      byId("results").append(make("li", {}, link, make("span", {}, money(item.price))));
    }
    if (goods.length > PAGE_SIZE) showPager(page, Math.ceil(goods.length / PAGE_SIZE));
    byId("sort").value = query.get("sort") ?? "";
    byId("sort").onchange = (event) => location.assign(addressWith({ sort: event.target.value, page: 1 }));
  },

  product() {
    const item = GOODS[query.get("id")] ?? GOODS[0];
    document.title = document.title.replace("Product", item.name);
    byId("picture").append(pictureOf(item));
    byId("name").textContent = item.name;
    byId("price").textContent = money(item.price);
    byId("about").textContent = `${item.shape.about} Thrown by hand, and safe in the dishwasher.`;
    onSubmit("buy", ({ quantity }) => {
      basket[item.id] = (basket[item.id] ?? 0) + Number(quantity);
      saveBasket();
      byId("outcome").textContent = `You now have ${basket[item.id]} in your basket.`;
    });
  },

  basket() {
    const lines = Object.entries(basket).map(([id, quantity]) => ({ ...GOODS[id], quantity }));
    const remove = (line) => () => {
      delete basket[line.id];
      saveBasket();
      PAGES.basket();
    };
    byId("empty").hidden = lines.length > 0;
    byId("contents").hidden = lines.length === 0;
    byId("lines").replaceChildren(...lines.map((line) => {
      const button = make("button", { className: "quiet", onclick: remove(line) }, "Remove");
      const cells = [line.name, line.quantity, money(line.price * line.quantity), button];
      return make("tr", {}, ...cells.map((cell) => make("td", {}, cell)));
    }));
    byId("total").textContent = `Total ${money(lines.reduce((sum, line) => sum + line.price * line.quantity, 0))}`;
  },

  repairs() {
    onSubmit("repair", ({ owner, fault, metal, day, descale }) => {
      byId("repair").hidden = true;
      byId("outcome").textContent = `Thank you, ${owner}. We will mend the ${fault} of your ${metal.toLowerCase()} kettle`
        + `${descale ? ", and descale it" : ""}.${day ? ` We will collect it on ${day}.` : ""}`;
    });
  },

  signin() {
    onSubmit("account", ({ username, password }) => {
      if (password !== "teapot") {
        byId("problem").textContent = "That password is wrong.";
        return;
      }
      localStorage.setItem("user", username);
      location.assign("index.html");
    });
  },
};

showHeader();
PAGES[document.body.dataset.page]();
