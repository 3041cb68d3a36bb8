"""Reports on data sets: the passport, leakage, the sample size and a trained model."""
