"""`moodtide audit`: `drawing` a sample, `checking` the shares by its labels, `correcting` them."""
