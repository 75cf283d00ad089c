/** What moving and multiplying tensors costs. Unsupported outside Tartan. */
package dev.tartan.plan.internal.cost;
