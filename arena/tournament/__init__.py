"""Learners × adversaries × horizons × seeds: from an experiment file to a stored table and a report."""
