"""Pages crawled for a second of CPU, beside Scrapy."""
