"""Trained models, what their trials showed, and recommendations, apart from records and features."""

from sqlalchemy import Boolean, Column, Date, DateTime, Double, ForeignKey, Integer, LargeBinary, Table, Text

from konsilium.storage.metadata import Number, metadata

models = Table(
    "models",
    metadata,
    Column("name", Text, primary_key=True),
    Column("content", Text, nullable=False),  # the model's JSON file
    Column("training", LargeBinary),  # the fingerprint of the cases it was fitted on
)

trial_results = Table(
    "trial_results",
    metadata,
    Column("fingerprint", Text, primary_key=True),  # of the algorithm as it was tried
    Column("trial", Text, primary_key=True),
    Column("algorithm", Text, nullable=False),
    Column("threshold", Double, nullable=False),
    Column("stage", Text, nullable=False),
    Column("ppv", Text, nullable=False),  # JSON, as is npv
    Column("npv", Text, nullable=False),
    Column("prevalence", Double),
    Column("cases", Integer, nullable=False),
    Column("passed", Boolean),
    Column("recorded", DateTime, nullable=False),  # UTC
)

# A patient's recommendations are one row, so that they are written whole or not at all.
recommendations = Table(
    "recommendations",
    metadata,
    Column("patient", Text, primary_key=True),
    Column("record", Number, ForeignKey("records.number"), nullable=False),  # the last to have arrived
    Column("extracted", Integer, nullable=False),  # how many of the patient's records had features
    Column("extractor", Text, nullable=False),
    Column("algorithms", Text, nullable=False),  # a hash of their fingerprints
    Column("day", Date, nullable=False),
    Column("valid_until", Date, nullable=False),
    Column("content", Text, nullable=False),  # JSON
)
