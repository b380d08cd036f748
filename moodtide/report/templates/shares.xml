{% import "chart.xml" as chart with context %}
{% call chart.space() %}
{{ chart.area(0, 0, 1, 1) }}
{{ chart.stack(columns, 1, 'bar', gap=0) }}
{{ chart.label_axis(1, 'l', hidden=true) }}
{{ chart.value_axis(1, 0, 1, 'b') }}
{% endcall %}
