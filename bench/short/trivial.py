import jax.numpy as jnp

print(float((jnp.arange(10.0) * 2).sum()))
