"""The calls behind the page's screens, a module for each. They only pass on queries and actions."""
