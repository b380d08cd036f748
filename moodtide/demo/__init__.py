"""The demo, and the practice site that it crawls. Everything on the site is invented.

Start at `running`. `world` writes posts and articles from the files in `script/`, and `site`
serves them in the forms of `weibo` and `pages`.
"""
