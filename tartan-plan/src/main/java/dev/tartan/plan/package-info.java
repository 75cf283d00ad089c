/** The plan of an einsum: its steps, and the time, traffic and memory that they should take. */
package dev.tartan.plan;
