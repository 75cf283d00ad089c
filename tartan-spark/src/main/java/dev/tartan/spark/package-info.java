/** Tartan on a Spark cluster. Start at {@link dev.tartan.spark.SparkRanks}. */
@NullMarked
package dev.tartan.spark;

import org.jspecify.annotations.NullMarked;
