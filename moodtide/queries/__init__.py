"""Every question that a project can answer. Start at `registry`, then read `catalog/trend.py`.

The command line, Python and HTTP offer every query in `catalog`. The others serve one front end:
`documents` for exports, `digest` for reports and `recent` for alerts.
"""
