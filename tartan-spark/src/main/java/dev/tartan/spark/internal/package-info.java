/** The barrier stage, its network, and the rows on their way in and out. Unsupported. */
@NullMarked
package dev.tartan.spark.internal;

import org.jspecify.annotations.NullMarked;
