{% import "chart.xml" as chart with context %}
{% macro showing(value) %}<c:dLblPos val="t"/><c:showLegendKey val="0"/><c:showVal val="{{ value }}"/><c:showCatName val="0"/><c:showSerName val="0"/><c:showPercent val="0"/><c:showBubbleSize val="0"/>{% endmacro %}
{% set holes = columns | selectattr('series', 'eq', 'hole') | list %}
{% call chart.space(legend=not is_strip) %}
{{ chart.area(0.07, 0.04, 0.87, (0.59 if has_axis else 0.92) if is_strip else 0.72) }}
{{ chart.stack(columns | selectattr('series', 'in', bars.series), 1) }}
{% if holes %}{{ chart.stack(holes, 3, gap=0, colour='hatch', opacity=20) }}{% endif %}
{% for column in columns if column.series == 'episode' %}
<c:lineChart>
  <c:grouping val="standard"/><c:varyColors val="0"/>
  {% call chart.series(column) %}
  <c:spPr>{{ chart.fill('accent') }}<a:ln><a:noFill/></a:ln></c:spPr>
  <c:marker><c:symbol val="circle"/><c:size val="5"/><c:spPr>{{ chart.fill('accent') }}<a:ln><a:noFill/></a:ln></c:spPr></c:marker>
  <c:dLbls>
    {% for place, number in numbers.items() %}
    <c:dLbl><c:idx val="{{ place }}"/><c:tx><c:rich><a:bodyPr/><a:p><a:r><a:rPr lang="en-US" sz="900" b="1">{{ chart.fill('accent') }}</a:rPr><a:t>{{ number }}</a:t></a:r></a:p></c:rich></c:tx><c:spPr>{{ chart.fill('card') }}<a:ln>{{ chart.fill('accent') }}</a:ln></c:spPr>{{ showing(1) }}</c:dLbl>
    {% endfor %}
    {{ showing(0) }}
  </c:dLbls>
  {% endcall %}
  <c:marker val="1"/><c:axId val="1"/><c:axId val="2"/>
</c:lineChart>
{% endfor %}
{{ chart.label_axis(1, labelled=has_axis, step=step) }}
{{ chart.value_axis(1, bars.bottom, bars.top * (1.2 if numbers else 1), step=0 if is_strip else (bars.top - bars.bottom) / 2) }}
{% if holes %}{{ chart.label_axis(3, hidden=true) }}{{ chart.value_axis(3, 0, 1, 'r') }}{% endif %}
{% endcall %}
