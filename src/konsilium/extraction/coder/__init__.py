"""An organisation's own diagnosis wording and coding, learned from its labelled lines."""
