/** Operations as values, the handles that they take and give, and what interprets them. No data. */
package dev.tartan.internal.op;
