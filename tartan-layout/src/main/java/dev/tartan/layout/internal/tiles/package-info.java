/** The structure of symmetric and block-sparse tensors, and who holds each tile. No data. */
package dev.tartan.layout.internal.tiles;
