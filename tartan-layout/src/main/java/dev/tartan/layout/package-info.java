/**
 * Who holds which element: meshes of ranks, distributions of tensors over them, and linear layouts.
 *
 * <p>Everything here is an immutable value. Nothing holds tensor data, and no call is collective.
 */
package dev.tartan.layout;
