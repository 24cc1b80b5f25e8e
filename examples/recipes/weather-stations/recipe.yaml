source:
  file: stations.txt

read:
  skip: 1
  picture: s6|s16|s2|@F2.3|@F3.3|i5
  names: [station, name, country, latitude, longitude, elevation]

dataset:
  title: Weather stations (synthetic)
  description: Invented stations, read from a fixed-width file.
  tags: [weather]
  primaryKey: station
  fields:
    elevation: {unit: m}

formats: [csv, parquet]
