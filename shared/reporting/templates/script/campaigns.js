// Each campaign: its letter, size, origin, timing, and what its senders added.

function campaignsChapter() {
  const { rows } = source.breakdown("campaign");
  const sent = figures.campaigns
    .map((campaign) => ({ campaign, row: rows.find((row) => row.label === campaign.id) ?? { count: null } }))
    .filter(({ row }) => row.count !== 0 && !byId("without")?.checked);
  const list = h("div");
  const more = someOf("campaigns", list, sent, 5, campaignCard, "campaign");
  return [
    note(
      "Respondents who sent substantially the same text, in any language, or the same closed answers. ",
      "They may well hold the view that they sent, and every figure counts them unless you leave campaigns out.",
    ),
    sent.length
      ? [list, more]
      : h("p", byId("without")?.checked ? "Campaigns are left out." : "None of these responses belongs to a campaign."),
  ];
}

function campaignCard({ campaign, row }, rank) {
  const within = [cutOf("campaign", row)];
  const letter = ({ order, senders, languages, quote }) => [
    h(
      "h4",
      senders ? "The letter" : "From the letter",
      items.size > 1 && [" under ", h("a", { href: `#q${order}` }, numbered(order))],
    ),
    senders &&
      note(
        `${senders < campaign.size ? `${whole(senders)} of its` : "All"} ${whole(campaign.size)} senders `,
        `sent this text or a close copy, in ${listed(
          languages.map(([code]) => languageName(code)),
          6,
        )}.`,
      ),
    quotation({ ...quote, type: null, country: null, in_campaign: false }, 500),
  ];
  const block = ({ senders, expected, answers }, at) =>
    disclosure(
      `block ${campaign.id} ${at}`,
      `${whole(senders)} in all gave the same ${answers.length} closed answers, ` +
        `where chance would explain ${expected < 1 ? "fewer than one" : `about ${Math.round(expected)}`}`,
      () =>
        h(
          "ul.joins",
          answers.map(([order, text]) =>
            h(
              "li",
              h("a", { href: `#q${order}` }, numbered(order)),
              ` ${shorten(items.get(order).label, 90)}: `,
              h("b", text),
            ),
          ),
        ),
    );
  const letters = h("div");
  const moreLetters = someOf(`letters ${campaign.id}`, letters, campaign.letters, 1, letter, "letter");
  return h(
    "section.campaign",
    { "data-campaign": campaign.id },
    h(
      "h3",
      campaignName(campaign.id),
      h(
        "span.size",
        row.count === null
          ? "Its size is withheld"
          : [number(row.count, { cuts: within }), ` senders, ${share(row.count, source.total())} of responses`],
      ),
      source.read && h("span.order", campaign.id),
    ),
    letters,
    moreLetters,
    campaign.blocks.map(block),
    source.additions && [
      ["country", "type", "day"].some(hasNames) &&
        disclosure(
          `origin ${campaign.id}`,
          [h("b", "Who sent it"), campaign.days.length > 0 && `, ${period(...campaign.days)}`],
          () => origin(within),
          rank === 0,
        ),
      additions(campaign.id, within, rank === 0),
    ],
  );
}

function origin(within) {
  const panel = (key, title, draw) => hasNames(key) && h("div", h("h4", title), draw(source.breakdown(key, within)));
  const ranking = (breakdown) => bars(breakdown, { most: 4, within });
  return h(
    "div.three",
    panel("country", "Country", ranking),
    panel("type", "Type of respondent", ranking),
    panel("day", "When", (days) => timeline(days, within)),
  );
}

function additions(id, within, open) {
  const wanted = { cuts: within, rarest: id, shows: (answer) => answer.addition };
  const count = source.additions(wanted);
  const content = () => [
    source.samples(wanted, 3),
    h(
      "p.screen",
      number(count, wanted, `Read ${count > 1 ? "all " : ""}${counted(count, "addition")}, the rarest first`),
    ),
  ];
  return count > 0 && disclosure(`added ${id}`, h("b", `What ${counted(count, "sender")} added`), content, open);
}
