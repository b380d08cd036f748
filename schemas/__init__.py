"""What crosses a boundary. Start at `messages.topics` and `settings.project`.

It also holds the few rules that producers and streams must share: the `matcher`, how a role waits
for a service (`retry`), and how it shows that it is alive (`pulse`).
"""
