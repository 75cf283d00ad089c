package dev.tartan.internal.einsum;

import dev.tartan.array.internal.sparse.Term;
import dev.tartan.layout.Distribution;

/** This rank's shard of a step's input, and where the whole lies now. */
record Input(Term shard, Distribution distribution) {}
