"""The hybrid-tree model (Lu et al. 2008; Zhou et al. 2013)."""
