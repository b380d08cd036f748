"""`moodtide audit`: `drawing` a sample, `checking` the shares by its labels, `correcting` them.

The labels come from `sheets`, or from `labelling` in the page.
"""
