<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{# What Word offers for a chart or a shape that the editor adds. #}
{% set colours = {"dk1": "000000", "lt1": "FFFFFF", "dk2": "1F3A5F", "lt2": "E8EEF5", "accent1": "2166AC",
  "accent2": "E08214", "accent3": "92C5DE", "accent4": "8C8C8C", "accent5": "8073AC", "accent6": "FDB863",
  "hlink": "2166AC", "folHlink": "8073AC"} %}
{% set plain %}<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>{% endset %}
{% set font %}<a:latin typeface="Calibri"/><a:ea typeface=""/><a:cs typeface=""/>{% endset %}
<a:theme xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" name="Hemicycle"><a:themeElements>
<a:clrScheme name="Hemicycle">
  {% for name, colour in colours.items() %}<a:{{ name }}><a:srgbClr val="{{ colour }}"/></a:{{ name }}>{% endfor %}
</a:clrScheme>
<a:fontScheme name="Hemicycle"><a:majorFont>{{ font }}</a:majorFont><a:minorFont>{{ font }}</a:minorFont></a:fontScheme>
<a:fmtScheme name="Hemicycle">
  <a:fillStyleLst>{{ plain * 3 }}</a:fillStyleLst>
  <a:lnStyleLst>{% for _ in range(3) %}<a:ln w="6350">{{ plain }}</a:ln>{% endfor %}</a:lnStyleLst>
  <a:effectStyleLst>{% for _ in range(3) %}<a:effectStyle><a:effectLst/></a:effectStyle>{% endfor %}</a:effectStyleLst>
  <a:bgFillStyleLst>{{ plain * 3 }}</a:bgFillStyleLst>
</a:fmtScheme>
</a:themeElements></a:theme>
