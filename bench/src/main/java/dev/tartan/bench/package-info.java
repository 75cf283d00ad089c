/** Tartan's side of the benchmarks, which the Python harness drives. */
@NullMarked
package dev.tartan.bench;

import org.jspecify.annotations.NullMarked;
