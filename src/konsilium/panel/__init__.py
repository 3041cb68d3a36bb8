"""Compare models with a panel of doctors: RPAD and RRAD."""
