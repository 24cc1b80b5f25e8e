source:
  file: counts-*.csv
date_order: dmy
decimal_mark: comma

transform:
  rename: {Counter: counter, Land: country, Day: day, Inbound: inbound, Outbound: outbound, Rain (mm): rain}
  remap:
    country: {Norway: NO, Namibia: NA}
  compute:
    total: inbound + outbound
    inbound_share: round(inbound / total, 2) if total > 0 else None

dataset:
  title: Bicycle counts (synthetic)
  description: Invented daily counts at two invented counters.
  tags: [transport]
  primaryKey: [counter, day]
  fields:
    rain: {unit: mm, constraints: {minimum: 0}}

formats: [csv, jsonl]
