<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% set upright, stacked = chart.kind == "columns", chart.kind == "stacked" %}
{% set rows, height, legend = chart.categories|length, chart|height, chart|legend %}
{% macro fill(colour) %}<a:solidFill><a:srgbClr val="{{ colour }}"/></a:solidFill>{% endmacro %}
{% macro font(size) %}
<c:txPr><a:bodyPr/><a:p><a:pPr>
  <a:defRPr sz="{{ size }}">{{ fill("1A1A1A") }}<a:latin typeface="Calibri"/></a:defRPr>
</a:pPr></a:p></c:txPr>
{% endmacro %}
{% macro points(values) %}
<c:ptCount val="{{ values|length }}"/>
{% for value in values %}
{% if value is not none %}<c:pt idx="{{ loop.index0 }}"><c:v>{{ value }}</c:v></c:pt>{% endif %}
{% endfor %}
{% endmacro %}
<c:chartSpace xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart"
  xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"
  xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<c:roundedCorners val="0"/>
<c:chart>
<c:autoTitleDeleted val="1"/>
<c:plotArea>
  {% if not upright %}
  {% set labels = [0.44, 0.04 + 0.0095 * chart.categories|map("length")|max]|min %}
  <c:layout><c:manualLayout>
    <c:layoutTarget val="inner"/><c:xMode val="edge"/><c:yMode val="edge"/>
    <c:x val="{{ labels }}"/><c:y val="{{ 4 / height }}"/>
    <c:w val="{{ 0.98 - labels }}"/><c:h val="{{ [0.3, 1 - (8 + legend) / height]|max }}"/>
  </c:manualLayout></c:layout>
  {% endif %}
  <c:barChart>
    <c:barDir val="{{ 'col' if upright else 'bar' }}"/><c:grouping val="{{ 'stacked' if stacked else 'clustered' }}"/>
    <c:varyColors val="0"/>
    {% for series in chart.series %}
    {% set column = loop.index|letter %}
    <c:ser>
      <c:idx val="{{ loop.index0 }}"/><c:order val="{{ loop.index0 }}"/>
      <c:tx><c:strRef><c:f>Sheet1!${{ column }}$1</c:f><c:strCache>{{ points([series.name]) }}</c:strCache></c:strRef></c:tx>
      <c:spPr>{{ fill(series.colour) }}{% if stacked %}<a:ln w="3175">{{ fill("8C8C8C") }}</a:ln>{% endif %}</c:spPr>
      <c:invertIfNegative val="0"/>
      {% for place in chart.muted %}
      <c:dPt>
        <c:idx val="{{ place }}"/><c:invertIfNegative val="0"/>
        <c:spPr>{{ fill("8C8C8C" if series is sameas chart.series[0] else "C8C8C8") }}</c:spPr>
      </c:dPt>
      {% endfor %}
      <c:dLbls>
        {# A narrow segment has no room for its label. #}
        <c:numFmt sourceLinked="0" formatCode="{{
          '#,##0' if upright else '[<0.055]"";0%' if stacked else '[=0]0%;[<0.005]"<1%";0%' }}"/>
        {{ font(800 if upright else 900) }}
        <c:dLblPos val="{{ 'ctr' if stacked else 'outEnd' }}"/><c:showLegendKey val="0"/>
        <c:showVal val="{{ 0 if upright and rows > 30 else 1 }}"/><c:showCatName val="0"/><c:showSerName val="0"/>
        <c:showPercent val="0"/><c:showBubbleSize val="0"/>
      </c:dLbls>
      <c:cat><c:strRef>
        <c:f>Sheet1!$A$2:$A${{ rows + 1 }}</c:f><c:strCache>{{ points(chart.categories) }}</c:strCache>
      </c:strRef></c:cat>
      <c:val><c:numRef>
        <c:f>Sheet1!${{ column }}$2:${{ column }}${{ rows + 1 }}</c:f>
        <c:numCache><c:formatCode>{{ "0" if upright else "0%" }}</c:formatCode>{{ points(series["values"]) }}</c:numCache>
      </c:numRef></c:val>
    </c:ser>
    {% endfor %}
    <c:gapWidth val="45"/><c:overlap val="{{ 100 if stacked else 0 }}"/><c:axId val="1"/><c:axId val="2"/>
  </c:barChart>
  <c:catAx>
    <c:axId val="1"/><c:scaling><c:orientation val="{{ 'minMax' if upright else 'maxMin' }}"/></c:scaling>
    <c:delete val="0"/><c:axPos val="{{ 'b' if upright else 'l' }}"/>
    <c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="nextTo"/>
    <c:spPr><a:ln w="6350">{{ fill("8C8C8C") }}</a:ln></c:spPr>{{ font(800 if upright else 900) }}
    <c:crossAx val="2"/><c:crosses val="autoZero"/>{% if not upright %}<c:tickLblSkip val="1"/>{% endif %}
  </c:catAx>
  <c:valAx>
    <c:axId val="2"/>
    <c:scaling><c:orientation val="minMax"/>{% if stacked %}<c:max val="1"/>{% endif %}<c:min val="0"/></c:scaling>
    <c:delete val="{{ 0 if upright and rows > 30 else 1 }}"/><c:axPos val="{{ 'l' if upright else 't' }}"/>
    <c:crossAx val="1"/><c:crosses val="autoZero"/><c:crossBetween val="between"/>
  </c:valAx>
  <c:spPr><a:noFill/></c:spPr>
</c:plotArea>
{% if legend %}<c:legend><c:legendPos val="b"/><c:overlay val="0"/>{{ font(900) }}</c:legend>{% endif %}
<c:plotVisOnly val="1"/><c:dispBlanksAs val="gap"/>
</c:chart>
<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>
<c:externalData r:id="figures"><c:autoUpdate val="0"/></c:externalData>
</c:chartSpace>
