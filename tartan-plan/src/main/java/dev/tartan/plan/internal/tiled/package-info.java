/** Plans einsums of symmetric and block-sparse tensors, tile by tile. */
package dev.tartan.plan.internal.tiled;
