/** The eager interpreter, and what moves or reads a tensor of any storage. */
package dev.tartan.internal.exec;
