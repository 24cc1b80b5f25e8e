// A project or a paper in a list, for the consultation's report and the research report.

function euros(amount) {
  if (amount >= 1e9) return `€${d3.format(",.1f")(amount / 1e9)} billion`;
  return amount >= 1e6 ? `€${d3.format(",.1f")(amount / 1e6)} million` : `€${whole(Math.round(amount))}`;
}

function work({ title, acronym, link, year, contribution, novelty, opening }) {
  const facts = [acronym, year, contribution && euros(contribution), novelty && `novelty ${novelty.toFixed(2)}`];
  return h(
    "li",
    h("a", { href: link, dir: "auto", rel: "noreferrer" }, title),
    " ",
    h("small", present(facts).join(" · ")),
    opening && h("p.note", { dir: "auto" }, shorten(opening, 260)),
  );
}
