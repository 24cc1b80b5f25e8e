<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:numbering xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
{% for style, format, text in (("ListBullet", "bullet", "•"), ("Heading1", "decimal", "%1.")) %}
<w:abstractNum w:abstractNumId="{{ loop.index }}">
  <w:lvl w:ilvl="0">
    <w:start w:val="1"/><w:numFmt w:val="{{ format }}"/><w:pStyle w:val="{{ style }}"/><w:lvlText w:val="{{ text }}"/>
    <w:pPr><w:ind w:left="400" w:hanging="400"/></w:pPr>
  </w:lvl>
</w:abstractNum>
{% endfor %}
<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="2"/></w:num>
</w:numbering>
