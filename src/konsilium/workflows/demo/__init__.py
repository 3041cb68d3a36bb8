"""The demonstration (section 8): the whole chain on synthetic notes, and a panel study."""
