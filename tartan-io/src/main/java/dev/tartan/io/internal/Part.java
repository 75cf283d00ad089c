package dev.tartan.io.internal;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Progress;
import dev.tartan.layout.Distribution;

/** The shard that one rank is to read, with the progress that counts its elements. */
public record Part(Distribution distribution, int rank, DType dtype, Progress progress) {}
