"""PageRank of a graph whose links come from a hash."""

import numpy as np
from scipy.sparse import csr_array

PAGES, LINKS, STEPS, DAMPING = 200_000, 10, 250, 0.85

link = np.arange(PAGES * LINKS)
source, target = link // LINKS, link * link % 1_000_003 * link % PAGES
follow = csr_array((np.full(len(link), 1 / LINKS), (target, source)), shape=(PAGES, PAGES))
rank = np.full(PAGES, 1 / PAGES)
moved = 0.0
for _ in range(STEPS):
    following = follow @ rank * DAMPING + (1 - DAMPING) / PAGES
    moved += np.abs(following - rank).sum()
    rank = following
print(moved + rank.max())
