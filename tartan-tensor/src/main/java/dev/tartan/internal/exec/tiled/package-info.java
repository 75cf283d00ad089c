/** The rules for symmetric and block-sparse tensors, which are cut into dense tiles. */
package dev.tartan.internal.exec.tiled;
