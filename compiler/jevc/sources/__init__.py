"""Public data sets, read as facts and gold. The spec that names one holds its wording."""
