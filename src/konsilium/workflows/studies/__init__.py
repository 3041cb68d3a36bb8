"""A panel study kept in the database: cases, doctors' answers, votes on pairs and dialogues."""
