"""Facts that a set phrase announces: sex, age, dates of a stay, the conclusion of a study."""
