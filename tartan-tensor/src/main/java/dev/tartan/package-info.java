/**
 * Tensors spread over ranks. {@link dev.tartan.World} runs a program and makes tensors, {@link
 * dev.tartan.Tensor} has the everyday operations, and the other classes hold the rest by topic.
 *
 * <p>A call marked <i>collective</i> must be made by every rank of the world, in the same order and
 * with the same arguments.
 */
package dev.tartan;
