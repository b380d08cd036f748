{# What Word's charts share. Word minds the order of elements, and assumes odd values for missing ones. #}
{% macro fill(colour, opacity=100) %}<a:solidFill><a:srgbClr val="{{ colours[colour] }}"><a:alpha val="{{ opacity }}000"/></a:srgbClr></a:solidFill>{% endmacro %}
{% macro stroke(colour='') %}<c:spPr><a:ln w="6350">{% if colour %}{{ fill(colour) }}{% else %}<a:noFill/>{% endif %}</a:ln></c:spPr>{% endmacro %}
{# At an angle of exactly 0, LibreOffice prints every label, one over the other. An angle is in 60,000ths of a degree. #}
{% macro font(angle=0) %}<c:txPr><a:bodyPr rot="{{ angle }}" vert="horz"/><a:lstStyle/><a:p><a:pPr><a:defRPr sz="800">{{ fill('muted') }}<a:latin typeface="Arial"/><a:ea typeface="Microsoft YaHei"/></a:defRPr></a:pPr><a:endParaRPr lang="en-US"/></a:p></c:txPr>{% endmacro %}

{% macro area(x, y, width, height) %}
<c:layout><c:manualLayout><c:layoutTarget val="inner"/><c:xMode val="edge"/><c:yMode val="edge"/><c:x val="{{ x }}"/><c:y val="{{ y }}"/><c:w val="{{ width }}"/><c:h val="{{ height }}"/></c:manualLayout></c:layout>
{% endmacro %}

{# The spaces around a label keep LibreOffice from setting one against the next. #}
{% macro series(column) %}
<c:ser>
  <c:idx val="{{ columns.index(column) }}"/><c:order val="{{ columns.index(column) }}"/>
  <c:tx><c:strRef><c:f>Sheet1!${{ column.letter }}$1</c:f><c:strCache><c:ptCount val="1"/><c:pt idx="0"><c:v>{{ column.name }}</c:v></c:pt></c:strCache></c:strRef></c:tx>
  {{ caller() }}
  <c:cat><c:strRef><c:f>Sheet1!$A$2:$A${{ labels | length + 1 }}</c:f><c:strCache><c:ptCount val="{{ labels | length }}"/>
    {%- for label in labels %}<c:pt idx="{{ loop.index0 }}"><c:v>&#160;&#160;{{ label }}&#160;&#160;</c:v></c:pt>{% endfor -%}
  </c:strCache></c:strRef></c:cat>
  <c:val><c:numRef><c:f>Sheet1!${{ column.letter }}$2:${{ column.letter }}${{ labels | length + 1 }}</c:f><c:numCache><c:formatCode>General</c:formatCode><c:ptCount val="{{ labels | length }}"/>
    {%- for value in column.values %}{% if value is not none %}<c:pt idx="{{ loop.index0 }}"><c:v>{{ value }}</c:v></c:pt>{% endif %}{% endfor -%}
  </c:numCache></c:numRef></c:val>
</c:ser>
{% endmacro %}

{# `axes` is the id of the axis of labels. That of values is the next. #}
{% macro stack(stacked, axes, direction='col', gap=16, colour='', opacity=100) %}
<c:barChart>
  <c:barDir val="{{ direction }}"/><c:grouping val="stacked"/><c:varyColors val="0"/>
  {% for column in stacked %}
  {% call series(column) %}<c:spPr>{{ fill(colour or column.series, opacity) }}<a:ln><a:noFill/></a:ln></c:spPr><c:invertIfNegative val="0"/>{% endcall %}
  {% endfor %}
  <c:gapWidth val="{{ gap }}"/><c:overlap val="100"/><c:axId val="{{ axes }}"/><c:axId val="{{ axes + 1 }}"/>
</c:barChart>
{% endmacro %}

{% macro label_axis(axes, side='b', hidden=false, labelled=true, step=1) %}
<c:catAx>
  <c:axId val="{{ axes }}"/><c:scaling><c:orientation val="minMax"/></c:scaling><c:delete val="{{ hidden | int }}"/><c:axPos val="{{ side }}"/>
  <c:numFmt formatCode="General" sourceLinked="0"/><c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="{{ 'low' if labelled else 'none' }}"/>
  {{ stroke('edge') }}{{ font(angle=6000) }}
  <c:crossAx val="{{ axes + 1 }}"/><c:crosses val="autoZero"/><c:auto val="0"/><c:lblAlgn val="ctr"/><c:lblOffset val="40"/>
  <c:tickLblSkip val="{{ step }}"/><c:tickMarkSkip val="{{ step }}"/><c:noMultiLvlLbl val="1"/>
</c:catAx>
{% endmacro %}

{% macro value_axis(axes, low, high, side='l', step=0) %}
<c:valAx>
  <c:axId val="{{ axes + 1 }}"/><c:scaling><c:orientation val="minMax"/><c:max val="{{ high }}"/><c:min val="{{ low }}"/></c:scaling><c:delete val="0"/><c:axPos val="{{ side }}"/>
  {% if step %}<c:majorGridlines>{{ stroke('grid') }}</c:majorGridlines>{% endif %}
  <c:numFmt formatCode="{{ form }}" sourceLinked="0"/><c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="{{ 'nextTo' if step else 'none' }}"/>
  {{ stroke() }}{{ font() }}
  <c:crossAx val="{{ axes }}"/><c:crosses val="{{ 'max' if side == 'r' else 'autoZero' }}"/><c:crossBetween val="between"/>
  {% if step %}<c:majorUnit val="{{ step }}"/>{% endif %}
</c:valAx>
{% endmacro %}

{% macro space(legend=false) %}
<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<c:chartSpace xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<c:date1904 val="0"/><c:roundedCorners val="0"/>
<c:chart>
  <c:autoTitleDeleted val="1"/>
  <c:plotArea>{{ caller() }}<c:spPr><a:noFill/></c:spPr></c:plotArea>
  {% if legend %}<c:legend><c:legendPos val="b"/><c:overlay val="0"/>{{ font() }}</c:legend>{% endif %}
  <c:plotVisOnly val="1"/><c:dispBlanksAs val="gap"/>
</c:chart>
<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>
<c:externalData r:id="{{ book }}"><c:autoUpdate val="0"/></c:externalData>
</c:chartSpace>
{% endmacro %}
