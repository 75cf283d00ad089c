/** Tensors to and from files: start at {@link dev.tartan.io.TensorFiles}. */
package dev.tartan.io;
