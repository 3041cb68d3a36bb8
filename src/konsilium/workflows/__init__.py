"""Jobs that join several parts of the product."""
