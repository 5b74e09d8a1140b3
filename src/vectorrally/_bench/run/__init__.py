"""Making the runs of a campaign, here or on a cluster."""
