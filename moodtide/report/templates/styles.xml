{# Sizes are in points. Word minds the order of the elements inside w:pPr and w:rPr. #}
{% macro font(size=0, colour='', bold=false) %}
{% if bold %}<w:b/>{% endif %}
{% if colour %}<w:color w:val="{{ colours[colour] }}"/>{% endif %}
{# Tibetan is the only complex script here, and its letters are small. #}
{% if size %}<w:sz w:val="{{ (2 * size) | int }}"/><w:szCs w:val="{{ (2.7 * size) | int }}"/>{% endif %}
{% endmacro %}
{% macro style(id, name, size=0, colour='', bold=false, before=0, after=0, line=0, keep=false, level=0, own=true, first='', last='', base='Normal') %}
<w:style w:type="paragraph"{% if own %} w:customStyle="1"{% endif %} w:styleId="{{ id }}">
  <w:name w:val="{{ name }}"/><w:basedOn w:val="{{ base }}"/>
  {% if keep %}<w:next w:val="BodyText"/>{% endif %}
  <w:qFormat/>
  <w:pPr>
    {% if keep %}<w:keepNext/><w:keepLines/>{% endif %}
    {{ first }}
    <w:spacing w:before="{{ 20 * before }}" w:after="{{ 20 * after }}"{% if line %} w:line="{{ 20 * line }}" w:lineRule="atLeast"{% endif %}/>
    {{ last }}
    {% if level %}<w:outlineLvl w:val="{{ level - 1 }}"/>{% endif %}
  </w:pPr>
  <w:rPr>{{ font(size, colour, bold) }}</w:rPr>
</w:style>
{% endmacro %}
{% macro rule(side, colour, eighths, space=0) %}<w:{{ side }} w:val="single" w:sz="{{ eighths }}" w:space="{{ space }}" w:color="{{ colours[colour] }}"/>{% endmacro %}
{% macro bordered(side, colour, eighths, space) %}<w:pBdr>{{ rule(side, colour, eighths, space) }}</w:pBdr>{% endmacro %}
{% macro character(id, own=true) %}
<w:style w:type="character"{% if own %} w:customStyle="1"{% endif %} w:styleId="{{ id }}"><w:name w:val="{{ id }}"/><w:qFormat/><w:rPr>{{ caller() }}</w:rPr></w:style>
{% endmacro %}
{% macro margins(top, side) %}
<w:tblCellMar><w:top w:w="{{ top }}" w:type="dxa"/><w:left w:w="{{ side }}" w:type="dxa"/><w:bottom w:w="{{ top }}" w:type="dxa"/><w:right w:w="{{ side }}" w:type="dxa"/></w:tblCellMar>
{% endmacro %}
{% set indented %}<w:ind w:left="200"/>{% endset %}
{% set bulleted %}<w:numPr><w:numId w:val="1"/></w:numPr>{% endset %}
{% set tabbed %}<w:tabs><w:tab w:val="right" w:pos="{{ width }}"/></w:tabs>{% endset %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:docDefaults>
  <w:rPrDefault><w:rPr>
    <w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:eastAsia="Microsoft YaHei" w:cs="Microsoft Himalaya"/>
    {{ font(10, 'ink') }}
    <w:lang w:val="en-GB" w:eastAsia="zh-CN" w:bidi="bo-CN"/>
  </w:rPr></w:rPrDefault>
  <w:pPrDefault><w:pPr><w:widowControl/></w:pPr></w:pPrDefault>
</w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
{{ style('BodyText', 'Body Text', before=5, after=3, line=16, own=false) }}
{{ style('Kicker', 'Kicker', 10, 'accent', bold=true, keep=true) }}
{{ style('Title', 'Title', 24, bold=true, before=2, after=4, keep=true, own=false) }}
{{ style('Subtitle', 'Subtitle', 10.5, 'muted', after=12, own=false, first=bordered('bottom', 'accent', 12, 8)) }}
{{ style('Heading1', 'heading 1', 14, 'accent', bold=true, before=20, after=6, keep=true, level=1, own=false, first=bordered('bottom', 'edge', 4, 3)) }}
{{ style('Heading2', 'heading 2', 12, bold=true, before=14, after=2, keep=true, level=2, own=false) }}
{{ style('Heading3', 'heading 3', 10, bold=true, before=10, after=4, keep=true, level=3, own=false) }}
{{ style('Caption', 'caption', 10, bold=true, before=10, after=3, keep=true, own=false) }}
{{ style('Label', 'Label', before=12, after=3, keep=true) }}
{{ style('Lead', 'Lead', 12, after=10, line=20) }}
{{ style('Note', 'Note', 8.5, 'muted', before=4, after=2, line=13) }}
{{ style('Warning', 'Warning', 9.5, 'warning', before=4, after=8, line=15, first=bordered('left', 'hatch', 18, 8), last=indented) }}
{{ style('ListBullet', 'List Bullet', 8.5, 'muted', after=2, line=13, own=false, first=bulleted) }}
{{ style('Quote', 'Quote', before=6, line=16, own=false, first=bordered('left', 'edge', 18, 8), last=indented) }}
{{ style('QuoteNote', 'Quote Note', 8.5, 'muted', line=13, first=bordered('left', 'edge', 18, 8), last=indented) }}
{% for emotion in emotions %}
{{ style('Quote' ~ emotion | title, 'Quote ' ~ emotion | title, before=6, first=bordered('left', emotion, 18, 8), base='Quote') }}
{{ style('QuoteNote' ~ emotion | title, 'Quote Note ' ~ emotion | title, first=bordered('left', emotion, 18, 8), base='QuoteNote') }}
{% endfor %}
{{ style('Figure', 'Figure') }}
{{ style('KeyFigure', 'Key Figure', 20, bold=true) }}
{{ style('TableText', 'Table Text', 9.5, before=1, after=1) }}
{{ style('TableNote', 'Table Note', 8.5, before=1) }}
{{ style('Footer', 'footer', 8, 'muted', own=false, first=tabbed) }}
{% call character('Strong', own=false) %}<w:b/>{% endcall %}
{% call character('Hyperlink', own=false) %}{{ font(colour='accent') }}<w:u w:val="single"/>{% endcall %}
{% call character('Aside') %}{{ font(8.5, 'muted') }}{% endcall %}
{% call character('Cue') %}<w:u w:val="single"/>{% endcall %}
{% call character('Badge') %}{{ font(colour='accent') }}{% endcall %}
<w:style w:type="table" w:default="1" w:styleId="TableNormal"><w:name w:val="Normal Table"/><w:tblPr><w:tblInd w:w="0" w:type="dxa"/>{{ margins(0, 108) }}</w:tblPr></w:style>
<w:style w:type="table" w:customStyle="1" w:styleId="Ruled">
  <w:name w:val="Ruled"/><w:basedOn w:val="TableNormal"/>
  <w:tblPr><w:tblBorders>{{ rule('bottom', 'grid', 4) }}{{ rule('insideH', 'grid', 4) }}</w:tblBorders>{{ margins(30, 30) }}</w:tblPr>
</w:style>
<w:style w:type="table" w:customStyle="1" w:styleId="Shares">
  <w:name w:val="Shares"/><w:basedOn w:val="TableNormal"/>
  <w:tblPr><w:tblBorders>{{ rule('bottom', 'grid', 4) }}</w:tblBorders>{{ margins(10, 30) }}</w:tblPr>
</w:style>
<w:style w:type="table" w:customStyle="1" w:styleId="Tiles">
  <w:name w:val="Tiles"/><w:basedOn w:val="TableNormal"/>
  <w:tblPr><w:tblBorders>{{ rule('insideV', 'card', 48) }}</w:tblBorders>{{ margins(100, 200) }}</w:tblPr>
  <w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="{{ colours.tint }}"/></w:tcPr>
</w:style>
</w:styles>
