<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% set office = "application/vnd.openxmlformats-officedocument" %}
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Default Extension="xlsx" ContentType="{{ office }}.spreadsheetml.sheet"/>
<Override PartName="/docProps/core.xml" ContentType="application/vnd.openxmlformats-package.core-properties+xml"/>
<Override PartName="/word/document.xml" ContentType="{{ office }}.wordprocessingml.document.main+xml"/>
<Override PartName="/word/theme.xml" ContentType="{{ office }}.theme+xml"/>
{% for name in ("styles", "numbering", "settings", "fontTable", "footer") %}
<Override PartName="/word/{{ name }}.xml" ContentType="{{ office }}.wordprocessingml.{{ name }}+xml"/>
{% endfor %}
{% for chart in charts %}
<Override PartName="/word/charts/chart{{ loop.index }}.xml" ContentType="{{ office }}.drawingml.chart+xml"/>
{% endfor %}
</Types>
