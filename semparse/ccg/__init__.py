"""The CCG models UBL and FUBL (Kwiatkowski et al. 2010, 2011)."""
