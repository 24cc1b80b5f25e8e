<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% macro paragraph(text, style, lead="", language=none) %}
<w:p><w:pPr><w:pStyle w:val="{{ style }}"/></w:pPr>
  {% if lead %}<w:r><w:rPr><w:b/></w:rPr>{{ lead|lines }}</w:r>{% endif %}
  <w:r>{% if language %}<w:rPr><w:lang w:val="{{ language }}"/></w:rPr>{% endif %}{{ text|lines }}</w:r>
</w:p>
{% endmacro %}
{% macro caption(kind, number, text) %}
<w:p><w:pPr><w:pStyle w:val="Caption"/></w:pPr><w:r>{{ (kind ~ " ")|lines }}</w:r>
  <w:fldSimple w:instr="SEQ {{ kind }} \* ARABIC"><w:r><w:t>{{ number }}</w:t></w:r></w:fldSimple>
  <w:r>{{ (". " ~ text)|lines }}</w:r>
</w:p>
{% endmacro %}
{% set count = namespace(charts=0, tables=0) %}
{# The width of the text on A4, in twentieths of a point. A drawing is measured in 635ths of those. #}
{% set width = 9070 %}
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
  xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"
  xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"
  xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"
  xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart">
<w:body>
{% for block in blocks %}
{% if block is paragraph %}
{# A sentence stays on the page of the figure or table that it introduces. #}
{% set introduces = block.style == "Normal" and not loop.last and loop.nextitem is not paragraph %}
{{ paragraph(block.text, "Introduction" if introduces else block.style, block.lead, block.language) }}
{% elif block is chart %}
{% set count.charts = count.charts + 1 %}
{{ caption("Figure", count.charts, block.caption) }}
<w:p><w:pPr><w:pStyle w:val="Figure"/></w:pPr><w:r><w:drawing><wp:inline>
  <wp:extent cx="{{ width * 635 }}" cy="{{ (block|height) * 20 * 635 }}"/>
  <wp:docPr id="{{ count.charts }}" name="Figure {{ count.charts }}"
    descr="Bar chart. {{ block.caption }}: {{ block.categories|join('; ') }}"/>
  <a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/chart">
    <c:chart r:id="chart{{ count.charts }}"/>
  </a:graphicData></a:graphic>
</wp:inline></w:drawing></w:r></w:p>
{{ paragraph(block.note, "Source") }}
{% else %}
{% set count.tables = count.tables + 1 %}
{% set numbers = block.rows[0]|length - 1 %}
{% set widths = [width - 1300 * numbers] + [1300] * numbers %}
{{ caption("Table", count.tables, block.caption) }}
<w:tbl>
  <w:tblPr>
    <w:tblStyle w:val="Figures"/><w:tblW w:w="{{ width }}" w:type="dxa"/><w:tblLayout w:type="fixed"/>
    <w:tblLook w:val="0020" w:firstRow="1"/>
  </w:tblPr>
  <w:tblGrid>{% for each in widths %}<w:gridCol w:w="{{ each }}"/>{% endfor %}</w:tblGrid>
  {% for row in block.rows %}
  <w:tr>{% if loop.first %}<w:trPr><w:tblHeader/></w:trPr>{% endif %}
    {% for cell in row %}
    <w:tc><w:tcPr><w:tcW w:w="{{ widths[loop.index0] }}" w:type="dxa"/></w:tcPr>
      {{ paragraph(cell, "Cell" if loop.first else "Number") }}
    </w:tc>
    {% endfor %}
  </w:tr>
  {% endfor %}
</w:tbl>
{{ paragraph(block.note, "Source") }}
{% endif %}
{% endfor %}
<w:sectPr>
  <w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="11906" w:h="16838"/>
  <w:pgMar w:top="1304" w:right="1418" w:bottom="1304" w:left="1418" w:header="709" w:footer="624" w:gutter="0"/>
</w:sectPr>
</w:body>
</w:document>
