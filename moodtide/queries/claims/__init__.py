"""What may be claimed of a period. The report and `today` share these rules, which read nothing."""
