/** Reshapes and decompositions of tiled tensors, block by block. */
package dev.tartan.internal.exec.tiled.blocks;
