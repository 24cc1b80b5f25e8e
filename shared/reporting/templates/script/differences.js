// The differences between groups that passed the test. They are of the whole consultation, whatever the filter.

function differenceLine({ by, group, others, order, places, inside, outside }, asked) {
  const labels = places.map((place) => `“${shorten(figures.breakdowns[order].rows[place].label, 130)}”`);
  const verb = sectionOf.get(order).kind === "open" ? "raised" : "answered";
  const side = ([count, base], members) => {
    const cuts = [{ key: by, places: members }, ...(figures.campaigns.length ? [outsideCampaigns] : [])];
    const wanted = (last) => ({ cuts: [...cuts, last], order, unfiltered: true });
    return [
      h("b", share(count, base)),
      " (",
      number(count, wanted({ key: order, places })),
      " of ",
      number(base, wanted({ key: order })),
      ")",
    ];
  };
  const [own, rest] = [inside, outside].map(([count, base]) => count / base);
  const dot = (name, at) => h(`span.${name}`, { style: { left: percent(at) } });
  return h(
    "li",
    h(
      "div",
      asked(order) && h("p.note", { dir: "auto" }, h("a", { href: `#q${order}` }, numbered(order)), ` ${asked(order)}`),
      h(
        "p",
        h("b", figures.breakdowns[by].rows[group].label),
        ": ",
        side(inside, [group]),
        ` ${verb} ${labels.join(" or ")}, against `,
        side(outside, others),
        ` of those who gave another ${by}.`,
      ),
    ),
    h(
      "div.gap",
      { "aria-hidden": true },
      h("i", { style: { left: percent(Math.min(own, rest)), width: percent(Math.abs(own - rest)) } }),
      dot("others", rest),
      dot("own", own),
    ),
  );
}

function differenceList(id, found, asked) {
  const list = h("ul.differences");
  const key = h(
    "p.note.key",
    { "aria-hidden": true },
    h("span.own"),
    " the group ",
    h("span.others"),
    " the others, from 0 to 100%",
  );
  return [key, list, someOf(id, list, found, 6, (each) => differenceLine(each, asked))];
}

const unfilteredNote = () =>
  `Campaigns are always left out here${filters.size ? ", and your filter does not apply" : ""}.`;

function differencesChapter() {
  if (!data.differences.length)
    return h(
      "p",
      "No type of respondent and no country differs from the others by more than chance could explain. ",
      "Small groups are not compared.",
    );
  // Each group's widest gap comes before any group's second.
  const turn = new Map(
    d3
      .groups(data.differences, (each) => `${each.by} ${each.group}`)
      .flatMap(([, own]) => own.map((each, at) => [each, at])),
  );
  return [
    note(
      "Only wide gaps between sizeable groups that chance does not explain: see ",
      h("a", { href: "#method" }, "the method"),
      ". ",
      unfilteredNote(),
    ),
    differenceList(
      "differences",
      d3.sort(data.differences, (each) => turn.get(each)),
      questionText,
    ),
  ];
}

function differencesUnder(section) {
  const found = data.differences.filter(({ order }) => sectionOf.get(order) === section);
  const groups = [...new Set(found.map(({ by, group }) => figures.breakdowns[by].rows[group].label))];
  const rowLabel = (order) => section.items.length > 1 && items.get(order).label;
  const id = `differences ${section.items[0].order}`;
  return (
    found.length > 0 &&
    disclosure(id, [h("b", "Groups that differ"), `: ${shorten(groups.join(", "), 140)}`], () => [
      note(unfilteredNote()),
      differenceList(`${id} list`, found, rowLabel),
    ])
  );
}
