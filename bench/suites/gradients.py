"""The loss of examples/Digits.java with its gradient, against the loss alone and against JAX."""

from harness.suite import DATA, THREADS, Suite

HIDDEN, CLASSES = 64, 10

suite = Suite("GradientsBench")
suite.case("digits, over the value alone", at_most=3.0, tartan=[THREADS], peers=["value"])
suite.case("digits", tartan=[THREADS], peers=["jax"])
suite.baseline("value", "GradientsBench$ValueAlone")


@suite.peer("jax", env="jax")
def jax(case, measure):
    import jax
    import jax.numpy as jnp
    import numpy as np

    jax.config.update("jax_enable_x64", True)
    table = np.loadtxt(DATA / "csv" / "digits.csv", delimiter=",", skiprows=1)
    pixels = jnp.asarray(table[:, :-1] / 16)
    targets = jax.nn.one_hot(table[:, -1].astype(int), CLASSES)
    shapes = [(pixels.shape[1], HIDDEN), (HIDDEN,), (HIDDEN, CLASSES), (CLASSES,)]
    weights = [jnp.asarray(np.sin(np.arange(np.prod(shape))).reshape(shape) / 8) for shape in shapes]

    def loss(w, pixels, targets):
        scores = jnp.tanh(pixels @ w[0] + w[1]) @ w[2] + w[3]
        return -(jax.nn.log_softmax(scores, 1) * targets).sum() / len(pixels)

    both = jax.jit(jax.value_and_grad(loss))
    measure(lambda: jax.block_until_ready(both(weights, pixels, targets)), checksum=lambda at: float(at[0]))
