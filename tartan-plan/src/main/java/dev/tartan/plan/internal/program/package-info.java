/** A finished plan, as the executor reads it. Unsupported outside Tartan. */
package dev.tartan.plan.internal.program;
