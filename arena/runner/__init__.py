"""Running jobs in other processes, here or on a cluster, so that no job can take down the rest."""
