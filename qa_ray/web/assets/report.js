// The report inlines this after digest-view.js.

for (const article of document.querySelectorAll(".article-text")) {
  const attention = article.dataset.attention?.split(" ").map((word) => word.split(",").map(Number));
  new DigestView(article.closest(".digest")).show(article.textContent, attention);
}

document.querySelector("#contents")?.addEventListener("click", ({ target, currentTarget }) => {
  if (target.closest("a")) currentTarget.hidePopover();
});
