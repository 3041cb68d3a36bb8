"""Panel studies: cases, the people invited, their answers, votes on pairs and dialogues. Times are UTC."""

from sqlalchemy import BigInteger, Boolean, Column, DateTime, ForeignKey, Index, Integer, Table, Text, UniqueConstraint

from konsilium.storage.metadata import metadata

studies = Table(
    "studies",
    metadata,
    Column("id", Text, primary_key=True),
    Column("title", Text, nullable=False),
    Column("instructions", Text, nullable=False),
    Column("k", Integer, nullable=False),
    Column("closed", Boolean, nullable=False),
    Column("created", DateTime, nullable=False),
)

study_cases = Table(
    "study_cases",
    metadata,
    Column("id", Text, primary_key=True),  # random: the analyst's name for a case could give its diagnosis away
    Column("study", Text, ForeignKey("studies.id"), nullable=False),
    Column("name", Text, nullable=False),
    Column("lot", BigInteger, nullable=False),  # random; with a member's `shuffle`, the case's place in their order
    Column("excluded", Boolean, nullable=False),
    Column("subgroups", Text, nullable=False),  # JSON: the value by column
    Column("text", Text, nullable=False),
    UniqueConstraint("study", "name"),
    Index("ix_study_cases_order", "study", "excluded", "id", "lot"),
)

study_members = Table(
    "study_members",
    metadata,
    Column("id", Text, primary_key=True),
    Column("study", Text, ForeignKey("studies.id"), nullable=False),
    Column("name", Text, nullable=False),
    Column("duty", Text, nullable=False),
    Column("shuffle", BigInteger, nullable=False),
    Column("token", Text, ForeignKey("tokens.id")),  # of the latest link
    UniqueConstraint("study", "name"),
)

study_answers = Table(
    "study_answers",
    metadata,
    Column("member", Text, ForeignKey("study_members.id"), primary_key=True),
    Column("case_id", Text, ForeignKey("study_cases.id"), primary_key=True),
    Column("diagnoses", Text, nullable=False),  # a JSON list
    Column("final", Boolean, nullable=False),  # its author has since seen others' diagnoses, as a judge
    Column("saved", DateTime, nullable=False),
)

study_model_answers = Table(
    "study_model_answers",
    metadata,
    Column("case_id", Text, ForeignKey("study_cases.id"), primary_key=True),
    Column("model", Text, primary_key=True),
    Column("diagnoses", Text, nullable=False),  # a JSON list
    Column("failed", Boolean, nullable=False),
)

study_pairs = Table(
    "study_pairs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("study", Text, ForeignKey("studies.id"), nullable=False),
    Column("a", Text, nullable=False),
    Column("b", Text, nullable=False),
    Column("place", Integer),  # in the queue; null once it has left it
    Index("ix_study_pairs_queue", "study", "place"),
)

# A row with no vote yet holds a judge's seat while the pair is on their screen.
study_votes = Table(
    "study_votes",
    metadata,
    Column("pair", Text, ForeignKey("study_pairs.id"), primary_key=True),
    Column("member", Text, ForeignKey("study_members.id"), primary_key=True, index=True),
    Column("same", Boolean),
    Column("time", DateTime, nullable=False),  # of the offer, then of the first vote
)

study_dialogues = Table(
    "study_dialogues",
    metadata,
    Column("id", Text, primary_key=True),
    Column("study", Text, ForeignKey("studies.id"), nullable=False, index=True),
    Column("volunteer", Text, ForeignKey("study_members.id"), nullable=False),
    Column("doctor", Text, ForeignKey("study_members.id")),
    Column("model", Text),
    Column("consented", DateTime, nullable=False),
    Column("case_id", Text, ForeignKey("study_cases.id")),  # once it is finished
)

study_messages = Table(
    "study_messages",
    metadata,
    Column("dialogue", Text, ForeignKey("study_dialogues.id"), primary_key=True),
    Column("place", Integer, primary_key=True),
    Column("speaker", Text, nullable=False),
    Column("text", Text, nullable=False),
)
