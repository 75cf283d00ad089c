package dev.tartan;

import dev.tartan.internal.create.Factory;

/** Makes tensors. */
public sealed interface TensorFactory permits World, Factory {}
