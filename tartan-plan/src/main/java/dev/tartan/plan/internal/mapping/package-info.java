/** Maps the indices of one product onto a mesh. Unsupported outside Tartan. */
package dev.tartan.plan.internal.mapping;
