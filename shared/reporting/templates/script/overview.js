// The opening chapters: the findings in short, who answered, and the main themes.

const named = (breakdown) => byCount(breakdown.rows.filter((row) => !row.aside && row.count));
const hasNames = (key) => figures.breakdowns[key].rows.some((row) => !row.aside);
const openOrders = figures.sections
  .filter((section) => section.kind === "open")
  .map((section) => section.items[0].order);

function inShort() {
  const total = source.total();
  const [types, countries, languages, days, themes, campaigns] = [
    "type",
    "country",
    "language",
    "day",
    "themes",
    "campaign",
  ].map((key) => source.breakdown(key));
  const sent = cutOf("campaign", ...campaigns.rows.filter((row) => !row.aside));
  const senders = source.senders();
  const tile = (id, value, label) => h("div", h("dt", label), h("dd", { id }, value));
  const variety = (breakdown, one, many) =>
    source.read &&
    hasNames(breakdown.key) &&
    tile(
      many,
      h("a.number", { href: "#who" }, whole(named(breakdown).length)),
      named(breakdown).length === 1 ? one : many,
    );
  const leaders = (breakdown, within = []) =>
    joined(
      named(breakdown)
        .slice(0, 3)
        .map((row) =>
          h(
            "span",
            h("b", { dir: "auto" }, breakdown.key === "themes" ? `“${row.label}”` : row.label),
            " (",
            number(row.count, { cuts: [...within, cutOf(breakdown.key, row)] }, share(row.count, breakdown.base)),
            ")",
          ),
        ),
      ", ",
    );
  // A withheld count may be among the highest.
  const ranks = (breakdown) =>
    named(breakdown).length > 0 &&
    !breakdown.rows.some(
      (row) => row.count === null && !row.aside && row.everyone >= named(breakdown).slice(0, 3).at(-1).count,
    );
  // Where campaigns are this much of the whole, they are the first thing to know, and they colour the themes.
  const swayed = senders >= total / 5;
  const ownThemes = swayed && source.read && source.breakdown("themes", [outsideCampaigns]);
  const unnamed = (breakdown) =>
    breakdown.rows
      .filter((row) => row.label === "Not given" && row.count >= total / 10)
      .map((row) => [
        " ",
        number(row.count, { cuts: [cutOf(breakdown.key, row)] }, share(row.count, total)),
        " gave none.",
      ]);
  const dated = days.rows.filter((row) => !row.aside && row.count);
  const largest = named(campaigns)[0];
  const inCampaigns = largest &&
    senders && [
      number(senders, { cuts: [sent] }, share(senders, total)),
      " of these responses came in ",
      h("a", { href: "#campaigns" }, counted(named(campaigns).length, "campaign")),
      ": they share a letter or a set of answers.",
      named(campaigns).length > 1 && [
        " The largest has ",
        number(largest.count, { cuts: [cutOf("campaign", largest)] }),
        " senders.",
      ],
    ];
  const points = [
    figures.swamped && ["All but a few of these responses came in ", h("a", { href: "#campaigns" }, "campaigns"), "."],
    swayed && inCampaigns,
    ranks(types) && ["The commonest types of respondent: ", leaders(types), ".", unnamed(types)],
    ranks(countries) && ["The commonest countries: ", leaders(countries), ".", unnamed(countries)],
    ranks(themes) && [
      figures.breakdowns.themes.gaps ? "Of the themes that can be shown, those" : "The themes",
      " raised most: ",
      leaders(themes),
      ".",
    ],
    ownThemes &&
      ranks(ownThemes) && [
        `Among the ${whole(ownThemes.base)} outside campaigns: `,
        leaders(ownThemes, [outsideCampaigns]),
        ".",
      ],
    !swayed && inCampaigns,
    source.read && figures.campaigns.length === 0 && "No campaign was found.",
    figures.campaigns.length > 0 &&
      !byId("without") &&
      "Figures without campaigns are not given, because the differences would expose small groups.",
    data.differences?.length > 0 &&
      filters.size === 0 && [
        "Comparing types of respondent and countries shows ",
        h("a", { href: "#differences" }, counted(data.differences.length, "clear difference")),
        ".",
      ],
  ];
  return [
    h(
      "dl.tiles",
      tile("responses", number(total, { cuts: [] }), [
        total === 1 ? "response" : "responses",
        source.read && dated.length > 0 && h("small", period(dated[0].label, dated.at(-1).label)),
      ]),
      variety(countries, "country", "countries"),
      variety(languages, "language", "languages"),
      figures.campaigns.length > 0 &&
        tile(
          "in-campaigns",
          byId("without")?.checked ? "Left out" : number(senders, { cuts: [sent] }),
          byId("without")?.checked ? "campaigns" : "sent in campaigns",
        ),
    ),
    total > 0
      ? h(
          "ul.points",
          points.map((point) => point && h("li", point)),
        )
      : note("No response is left. Remove a filter, or count campaigns again."),
  ];
}

function whoAnswered() {
  const panel = (key, title, draw) => hasNames(key) && h("section", h("h3", title), draw(source.breakdown(key)));
  function countries(breakdown) {
    const holder = h("div");
    const draw = () =>
      fill(
        holder,
        bars(breakdown, {
          extra: { name: "Per million", value: (row) => row.count * row.weight, drawn: opened.get("per million") },
        }),
      );
    const box = h("input", {
      type: "checkbox",
      role: "switch",
      onchange: () => opened.set("per million", box.checked) && draw(),
    });
    box.checked = Boolean(opened.get("per million"));
    return [h("label.switch.small", box, " Rank per million inhabitants"), draw()];
  }
  const lacking = [
    ["type", "their type"],
    ["country", "their country"],
    ["day", "when they answered"],
  ].filter(([key]) => !hasNames(key));
  return [
    source.read &&
      lacking.length > 0 &&
      note(
        `The export does not say ${listed(
          lacking.map(([, words]) => words),
          3,
          "disjunction",
        )}.`,
      ),
    h(
      "div.flow",
      panel("type", "Type of respondent", (types) => bars(types, { most: 11 })),
      panel("language", "Language", (languages) => bars(languages, { most: 6 })),
      panel("country", "Country", countries),
      panel("day", "When", timeline),
    ),
  ];
}

function mainThemes() {
  const themes = source.breakdown("themes");
  function raisedUnder(row) {
    const parts = d3.sort(
      (data.parts?.[row.label] ?? openOrders.map((order) => [order, row.label]))
        .map(([order, label]) => ({ order, ...source.breakdown(order).rows.find((part) => part.label === label) }))
        .filter((part) => part.count),
      (part) => -part.count,
    );
    const part = (each) =>
      h(
        "li",
        h("a", { href: `#q${each.order}` }, numbered(each.order)),
        ` ${each.label}: `,
        number(each.count, { cuts: [cutOf(each.order, each)], order: each.order }),
      );
    const leading = parts.find((each) => each.label === row.label) ?? parts[0];
    return (
      leading &&
      glimpse(
        `theme ${row.label}`,
        leading,
        () => data.parts && [note("It joins these themes of single questions:"), h("ul.joins", parts.map(part))],
        leading.order,
      )
    );
  }
  return [
    note(
      `Respondents who raised each subject${openOrders.length > 1 ? " under any open question" : ""}, `,
      `as a share of all ${whole(source.total())}. `,
      "A response can have several themes, and a theme can hold opposite views.",
      openOrders.some((order) => !items.get(order).coded) && " A machine found and named them, so check the quotes.",
      figures.breakdowns.themes.gaps && " Some themes are withheld to protect small groups, and not only the rarest.",
    ),
    openOrders.length > 1
      ? h("div.themes", bars(themes, { fit: 0.3, below: raisedUnder }))
      : [
          bars(themes, { most: 8, fit: 0.3 }),
          h("p", h("a", { href: `#q${openOrders[0]}` }, "Each theme with its quotes")),
        ],
  ];
}
