<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% set navy, grey = "1F3A5F", "595959" %}
{# Sizes are in half points, and spaces in twentieths. Word insists on the order of the elements. #}
{% macro style(id, name, size=22, colour="auto", before=0, after=120, bold=false, italic=false, keep=false, list=0,
  ruled=false, shaded=false, align="left", level=none) %}
<w:style w:type="paragraph" w:styleId="{{ id }}">
  <w:name w:val="{{ name }}"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
  <w:pPr>
    {% if keep %}<w:keepNext/><w:keepLines/>{% endif %}
    {% if list %}<w:numPr><w:numId w:val="{{ list }}"/></w:numPr>{% endif %}
    {% if ruled %}<w:pBdr><w:left w:val="single" w:sz="18" w:space="8" w:color="92C5DE"/></w:pBdr>{% endif %}
    {% if shaded %}<w:shd w:val="clear" w:color="auto" w:fill="E8EEF5"/>{% endif %}
    <w:spacing w:before="{{ before }}" w:after="{{ after }}"/>
    {% if ruled %}<w:ind w:left="220"/>{% endif %}
    <w:jc w:val="{{ align }}"/>
    {% if level is not none %}<w:outlineLvl w:val="{{ level }}"/>{% endif %}
  </w:pPr>
  <w:rPr>
    {% if bold %}<w:b/>{% endif %}{% if italic %}<w:i/>{% endif %}
    <w:color w:val="{{ colour }}"/><w:sz w:val="{{ size }}"/>
  </w:rPr>
</w:style>
{% endmacro %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:docDefaults>
  <w:rPrDefault>
    <w:rPr><w:rFonts w:ascii="Calibri" w:hAnsi="Calibri" w:cs="Calibri"/><w:sz w:val="22"/><w:lang w:val="en-GB"/></w:rPr>
  </w:rPrDefault>
  <w:pPrDefault><w:pPr><w:widowControl/><w:spacing w:after="120" w:line="259" w:lineRule="auto"/></w:pPr></w:pPrDefault>
</w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
{{ style("Title", "Title", 48, navy, after=40, bold=true) }}
{{ style("Subtitle", "Subtitle", 30, grey, after=280) }}
{{ style("Heading1", "heading 1", 32, navy, before=400, bold=true, keep=true, list=2, level=0) }}
{{ style("Heading2", "heading 2", 24, navy, before=300, after=80, bold=true, keep=true, level=1) }}
{{ style("Heading3", "heading 3", 22, grey, before=200, after=60, bold=true, keep=true, level=2) }}
{{ style("Notice", "Notice", 20, ruled=true, shaded=true) }}
{{ style("Introduction", "Introduction", keep=true) }}
{{ style("ListBullet", "List Bullet", after=80, list=1) }}
{{ style("Caption", "caption", 20, navy, before=120, after=60, bold=true, keep=true) }}
{{ style("Figure", "Figure", after=0, keep=true) }}
{{ style("Source", "Source", 17, grey, before=60, after=200) }}
{{ style("Cell", "Cell", 19, before=20, after=20, keep=true) }}
{{ style("Number", "Number", 19, before=20, after=20, keep=true, align="right") }}
{{ style("Quote", "Quote", 20, after=0, italic=true, keep=true, ruled=true) }}
{{ style("Translation", "Translation", 20, before=60, after=0, keep=true, ruled=true) }}
{{ style("Attribution", "Attribution", 17, grey, before=20, after=180, align="right") }}
{{ style("Footer", "footer", 17, grey, after=0, align="right") }}
<w:style w:type="table" w:styleId="Figures">
  <w:name w:val="Figures"/>
  <w:tblPr>
    <w:tblBorders>
      <w:bottom w:val="single" w:sz="4" w:color="BFBFBF"/><w:insideH w:val="single" w:sz="4" w:color="D9D9D9"/>
    </w:tblBorders>
    <w:tblCellMar><w:left w:w="80" w:type="dxa"/><w:right w:w="80" w:type="dxa"/></w:tblCellMar>
  </w:tblPr>
  <w:tblStylePr w:type="firstRow">
    <w:rPr><w:b/></w:rPr><w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="E8EEF5"/></w:tcPr>
  </w:tblStylePr>
</w:style>
</w:styles>
