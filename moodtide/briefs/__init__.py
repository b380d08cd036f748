"""A language model's analysis of a report. Start at `writing`.

`dossier` numbers what the model may know, `prompt` words the question, `endpoint` asks it, and
`checking` keeps only what the answer may say.
"""
