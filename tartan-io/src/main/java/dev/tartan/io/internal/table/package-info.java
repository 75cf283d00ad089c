/** CSV and its relatives. Unsupported. */
package dev.tartan.io.internal.table;
