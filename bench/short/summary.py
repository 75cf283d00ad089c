"""Reads a table, and gives its columns' moments, quartiles and correlations."""

import sys

import numpy as np

table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
mean, spread = table.mean(0), table.std(0)
quartiles = np.quantile(table, [0.25, 0.5, 0.75], 0)
scores = (table - mean) / spread
correlations = scores.T @ scores / len(table)
counts, _ = np.histogram(table[:, 0], 50)
print(mean.sum() + spread.sum() + quartiles.sum() + correlations.sum() + counts.max())
